package jheft.agent.boot;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the controller leaves in the folder for the agent to know before {@code main} starts. */
record Setup(String[] lines) {
    private static final String WITH_CONTROLLER = "socket=";
    private static final String ALONE = "out=";

    static Path folderFrom(String options) {
        boolean isKnown = options != null && (options.startsWith(WITH_CONTROLLER) || options.startsWith(ALONE));
        String folder = isKnown ? options.substring(options.indexOf('=') + 1) : "";
        if (folder.isEmpty()) {
            throw new IllegalArgumentException(
                    "it needs the option socket=DIR or out=DIR; use `jheft run`, or the output of `jheft jvm-args`");
        }
        return Path.of(folder);
    }

    static boolean hasController(String options) {
        return options.startsWith(WITH_CONTROLLER);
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
        return new Setup(text.split("\n"));
    }

    List<String> all(String key) {
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(key + "\t")) {
                values.add(line.substring(key.length() + 1));
            }
        }
        return values;
    }

    /** Null if it is absent. */
    String first(String key) {
        List<String> values = all(key);
        return values.isEmpty() ? null : values.get(0);
    }

    String nativeLibrary() {
        return first("native");
    }

    boolean includeTools() {
        return "1".equals(first("tools"));
    }

    String rules() {
        List<String> rules = all("rule");
        return rules.isEmpty() ? "" : String.join("\n", rules) + "\n";
    }
}
