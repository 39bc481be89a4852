package search.util;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** The characters in a file, which may be compressed. */
public final class FileText {
    private static final int MAX_BYTES = 1 << 20;
    private static final int SNIFFED_BYTES = 1024;

    private FileText() {}

    public static boolean isHtml(Path file) {
        String name = name(file);
        name = name.endsWith(".gz") ? name.substring(0, name.length() - ".gz".length()) : name;
        return name.endsWith(".html") || name.endsWith(".htm") || name.endsWith(".xhtml");
    }

    /** Empty if the file is blank, binary or huge. */
    public static Optional<String> read(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            return Optional.empty();
        }
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = new BufferedInputStream(name(file).endsWith(".gz") ? new GZIPInputStream(raw) : raw)) {
            in.mark(SNIFFED_BYTES);
            if (isBinary(in.readNBytes(SNIFFED_BYTES))) {
                return Optional.empty();
            }
            in.reset();
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                return Optional.empty();
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            return Optional.of(text.startsWith("\ufeff") ? text.substring(1) : text).filter(all -> !all.isBlank());
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString().toLowerCase(Locale.ROOT);
    }

    private static boolean isBinary(byte[] start) {
        for (byte value : start) {
            if (value >= 0 && value < '\b') {
                return true;
            }
        }
        return false;
    }
}
