package jheft.agent.boot;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the controller leaves in the socket folder for the agent to know before {@code main} starts. */
record Setup(String nativeLibrary, boolean includeTools, String rules) {
    private static final String FOLDER_OPTION = "socket=";

    static Path folderFrom(String options) {
        if (options == null || !options.startsWith(FOLDER_OPTION) || options.length() == FOLDER_OPTION.length()) {
            throw new IllegalArgumentException("it needs the option socket=DIR; start the program with `jheft run`");
        }
        return Path.of(options.substring(FOLDER_OPTION.length()));
    }

    static Setup read(Path folder) throws IOException {
        Path file = folder.resolve("setup");
        if (!Files.exists(file)) {
            return parse("");
        }
        try (InputStream text = new FileInputStream(file.toFile())) {
            return parse(new String(text.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    /** Each line is a key, a tab and a value. */
    static Setup parse(String text) {
        String nativeLibrary = null;
        boolean includeTools = false;
        StringBuilder rules = new StringBuilder();
        for (String line : text.split("\n")) {
            String value = line.substring(line.indexOf('\t') + 1);
            if (line.startsWith("native\t")) {
                nativeLibrary = value;
            } else if (line.startsWith("tools\t")) {
                includeTools = value.equals("1");
            } else if (line.startsWith("rule\t")) {
                rules.append(value).append('\n');
            }
        }
        return new Setup(nativeLibrary, includeTools, rules.toString());
    }
}
