package search.util;

import java.nio.file.Path;

/** A file as the engine keeps it. The text stays in memory, for snippets. */
public record Document(Path path, String title, String text, int sourceLength) {}
