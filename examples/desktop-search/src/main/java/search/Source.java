package search;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import search.util.Document;
import search.util.DocumentReader;
import search.util.FileWalk;

/** The documents of one kind under some folders, read one at a time. */
final class Source {
    private final FileWalk walk;
    private final DocumentReader reader;
    private int files;
    private long bytes;

    Source(List<Path> folders, DocumentReader reader, boolean enabled) {
        this.walk = new FileWalk(enabled ? folders : List.of());
        this.reader = reader;
    }

    boolean hasMore() {
        return walk.hasNext();
    }

    /** Empty if the next file is of another kind, or cannot be read. */
    Optional<Document> next() {
        try {
            Optional<Document> document = reader.read(walk.next());
            if (document.isPresent()) {
                files++;
                bytes += document.get().sourceLength();
            }
            return document;
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    int files() {
        return files;
    }

    long bytes() {
        return bytes;
    }

    String describe(String kind) {
        return String.format(Locale.ROOT, "%d %s file%s (%.1f MB)", files, kind, files == 1 ? "" : "s", bytes / 0x1p20);
    }
}
