package jheft.agent.boot;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import jheft.agent.channel.PrivateFolder;

/** Loads the JVMTI library: the installed file if the controller names one, else the jar's own copy. */
final class NativeLibrary {
    private static final int FIRST_JDK_THAT_WARNS = 24;
    private static final String RESOURCE = "/jheft/native/linux-" + System.getProperty("os.arch") + "/libjheft.so";

    private NativeLibrary() {
    }

    /** Returns why it cannot, or null. */
    static String load(String installed, Instrumentation instrumentation) {
        Throwable failure = null;
        // Any of these may be read-only, full or mounted noexec.
        String[] places = {installed, System.getProperty("java.io.tmpdir"), "/tmp", "/dev/shm", "/var/tmp"};
        for (int i = 0; i < places.length; i++) {
            try {
                if (i > 0) {
                    loadCopy(Path.of(places[i]), instrumentation);
                    return null;
                } else if (installed != null) {
                    loadFile(installed, instrumentation);
                    return null;
                }
            } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError next) {
                failure = failure == null ? next : failure;
            }
        }
        Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        return "the native library did not load (" + cause.getMessage() + "); it needs Linux with glibc, "
                + "and a folder that allows programs to run, which -Djava.io.tmpdir can name";
    }

    private static void loadCopy(Path parent, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Path folder = PrivateFolder.createIn(parent);
        Path copy = folder.resolve("libjheft.so");
        try (InputStream library = NativeLibrary.class.getResourceAsStream(RESOURCE)) {
            if (library == null) {
                throw new IOException("the jar has no " + RESOURCE);
            }
            try (OutputStream file = new FileOutputStream(copy.toFile())) {
                library.transferTo(file);
            }
            loadFile(copy.toAbsolutePath().toString(), instrumentation);
        } finally {
            Files.deleteIfExists(copy);
            Files.delete(folder);
        }
    }

    @SuppressWarnings("restricted")
    private static void loadFile(String path, Instrumentation instrumentation) throws ReflectiveOperationException {
        if (Runtime.version().feature() < FIRST_JDK_THAT_WARNS) {
            System.load(path);
            return;
        }
        // System.load would warn, and --enable-native-access would also silence the application's own warnings.
        Set<Module> agent = Set.of(NativeLibrary.class.getModule());
        instrumentation.redefineModule(
                Object.class.getModule(), Set.of(), Map.of(), Map.of("java.lang", agent), Set.of(), Map.of());
        Method load;
        try {
            load = Runtime.class.getDeclaredMethod("load0", Class.class, String.class);
        } catch (NoSuchMethodException newerJdk) {
            System.load(path);
            return;
        }
        load.setAccessible(true);
        load.invoke(Runtime.getRuntime(), NativeLibrary.class, path);
    }
}
