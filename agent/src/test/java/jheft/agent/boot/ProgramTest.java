package jheft.agent.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
    @Test
    void toolsAndLaunchersAreNotTheApplication() {
        for (String command : new String[] {
            "jdk.compiler/com.sun.tools.javac.Main A.java",
            "java.base/sun.security.tools.keytool.Main",
            "org.codehaus.plexus.classworlds.launcher.Launcher test",
            "org.gradle.launcher.daemon.bootstrap.GradleDaemon 9.3",
            "worker.org.gradle.process.internal.worker.GradleWorkerMain 'Gradle Worker Daemon 1'",
        }) {
            assertTrue(new Program(command, "").isTool(), command);
        }
    }

    @Test
    void testForksModulesAndSourceFilesAre() {
        for (String command : new String[] {
            "worker.org.gradle.process.internal.worker.GradleWorkerMain 'Gradle Test Executor 1'",
            "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher src/A.java",
            "shop/com.shop.Main",
            "",
        }) {
            assertFalse(new Program(command, "").isTool(), command);
        }
    }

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
