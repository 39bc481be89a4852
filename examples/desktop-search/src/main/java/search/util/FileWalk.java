package search.util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Stream;

/** The regular files under some folders: each once, in the order of their names, following no link inside them. */
public final class FileWalk implements Iterator<Path> {
    private final Deque<Path> pending = new ArrayDeque<>();
    private final Set<Path> visited = new HashSet<>();
    private Path ready;

    public FileWalk(List<Path> folders) {
        for (Path folder : folders) {
            try {
                pending.add(folder.toRealPath());
            } catch (IOException missing) {
                // Not every machine has every usual folder.
            }
        }
    }

    @Override
    public boolean hasNext() {
        while (ready == null && !pending.isEmpty()) {
            Path path = pending.pop();
            if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
                ready = path;
            } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && visited.add(path)) {
                enter(path);
            }
        }
        return ready != null;
    }

    @Override
    public Path next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Path file = ready;
        ready = null;
        return file;
    }

    private void enter(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            entries.sorted(Comparator.reverseOrder()).forEachOrdered(pending::push);
        } catch (IOException | UncheckedIOException unreadable) {
            // A desktop search covers what its user may read.
        }
    }
}
