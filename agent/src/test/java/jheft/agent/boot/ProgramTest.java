package jheft.agent.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
    @Test
    void aJarIsNamedByItsFileAndReadForItsMainClass(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("my app.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "org.boot.Launcher");
        manifest.getMainAttributes().putValue("Start-Class", "com.shop.Main");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();

        Program program = new Program(jar + " --port 1", jar.toString());
        assertEquals("my app.jar", program.name());
        assertEquals("com.shop.Main", program.mainClass());
    }
}
