package jheft.agent.channel;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.locks.LockSupport;

/**
 * This JVM's place in the socket folder: PID-TIME.sock while it runs, PID-TIME.oom if it has run out of memory,
 * and PID-TIME.last once it has ended.
 */
public final class Endpoint {
    private static final long RETRY_NANOS = 100_000_000;

    private final Path folder;
    private final String id;
    private final Service service;
    private Closeable blockedOn;
    private boolean closed;

    public Endpoint(Path folder, Service service) throws IOException {
        this.folder = folder;
        this.service = service;
        id = Files.readSymbolicLink(Path.of("/proc/self")) + "-" + Long.toString(System.nanoTime(), 36);
    }

    /** Serves one controller after another until closed. */
    public void serve() throws IOException {
        Path socket = folder.resolve(id + ".sock");
        while (!isClosed() && Files.isDirectory(folder)) {
            // An interrupt closes the channel, and some applications interrupt every thread.
            Thread.interrupted();
            Files.deleteIfExists(socket);
            try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                listener.bind(UnixDomainSocketAddress.of(socket));
                while (listener.isOpen()) {
                    serveNext(listener);
                }
            }
        }
    }

    private void serveNext(ServerSocketChannel listener) throws IOException {
        try (SocketChannel controller = track(listener).accept()) {
            new RestrictedConnection(service, track(controller)).run();
        } catch (IOException | OutOfMemoryError passing) {
            // Out of descriptors or memory for now, or closed. The controller tries again.
            LockSupport.parkNanos(RETRY_NANOS);
        } finally {
            service.disconnected();
        }
    }

    /** The JVM's exit waits 300 ms for a thread that is blocked on a socket. */
    public synchronized void close() throws IOException {
        closed = true;
        if (blockedOn != null) {
            blockedOn.close();
        }
    }

    public Path exhaustionFile() {
        return folder.resolve(id + ".oom");
    }

    public void leave(String closingReport) throws IOException {
        Path partial = folder.resolve(id + ".partial");
        try {
            Files.write(partial, closingReport.getBytes(StandardCharsets.UTF_8));
            Files.move(partial, folder.resolve(id + ".last"), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException runIsOver) {
            return;
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized <T extends Closeable> T track(T channel) throws IOException {
        blockedOn = channel;
        if (closed) {
            channel.close();
        }
        return channel;
    }
}
