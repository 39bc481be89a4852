package jheft.agent.channel;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.locks.LockSupport;
import jheft.agent.Native;

/**
 * This JVM's place in the socket folder: PID-TIME.sock while it runs, PID-TIME.oom if it has run out of memory,
 * PID-TIME.scans under amplifiers, and PID-TIME.last once it has ended.
 */
public final class Endpoint {
    private static final long RETRY_NANOS = 100_000_000;

    private final Path folder;
    private final String id;
    private volatile boolean listening;

    public Endpoint(Path folder) throws IOException {
        this.folder = folder.toAbsolutePath();
        id = Files.readSymbolicLink(Path.of("/proc/self")) + "-" + Long.toString(System.nanoTime(), 36);
    }

    /** Needs the native library. */
    public void listen() throws IOException {
        String problem = Native.listen(file("sock").toString());
        if (!"".equals(problem)) {
            throw new IOException(file("sock") + ": " + problem);
        }
        listening = true;
    }

    /** Serves one controller after another until closed. */
    public void serve(Service service) throws IOException {
        while (listening) {
            if (!serveNext(service)) {
                Thread.interrupted(); // or parking would return at once, for ever
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** False if the JVM is out of descriptors or memory for now. The controller tries again. */
    private static boolean serveNext(Service service) throws IOException {
        if (!Native.accept()) {
            return false;
        }
        try {
            new RestrictedConnection(service).run();
            return true;
        } catch (OutOfMemoryError passing) {
            return false;
        } finally {
            Native.hangUp();
            service.disconnected();
        }
    }

    public void close() {
        if (listening) {
            listening = false;
            Native.stopListening();
        }
    }

    public Path exhaustionFile() {
        return file("oom");
    }

    public Path scansFile() {
        return file("scans");
    }

    public void leave(String closingReport) throws IOException {
        try {
            Files.write(file("partial"), closingReport.getBytes(StandardCharsets.UTF_8));
            Files.move(file("partial"), file("last"), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException runIsOver) {
            return;
        }
    }

    private Path file(String ending) {
        return folder.resolve(id + "." + ending);
    }
}
