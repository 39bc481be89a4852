package jheft.agent.channel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Folders in which no other user can reach a socket or plant a file. */
public final class PrivateFolder {
    private static final int GROUP_AND_OTHERS = 0077;

    private PrivateFolder() {
    }

    /** Files.createTempDirectory would start the security providers before the application has configured them. */
    public static Path createIn(Path parent) throws IOException {
        return Files.createDirectory(parent.resolve("jheft-" + System.nanoTime()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static void require(Path folder) throws IOException {
        int mode = (Integer) Files.getAttribute(folder, "unix:mode");
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        if ((mode & GROUP_AND_OTHERS) != 0 || !user.equals(Files.getAttribute(folder, "unix:uid"))) {
            throw new IllegalArgumentException(folder + " must belong to the JVM's user and have mode 700");
        }
    }
}
