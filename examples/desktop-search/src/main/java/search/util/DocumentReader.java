package search.util;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads one kind of file. */
public interface DocumentReader {
    /** Empty if the file is not of this reader's kind. */
    Optional<Document> read(Path file) throws IOException;
}
