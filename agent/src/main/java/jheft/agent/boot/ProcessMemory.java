package jheft.agent.boot;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import jheft.agent.Json;

/** This process's resident memory, for the closing report: the controller cannot look once it is gone. */
final class ProcessMemory {
    private ProcessMemory() {
    }

    /** Null without /proc. */
    static String report() {
        Json json = new Json();
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
                if (line.startsWith("VmRSS:")) {
                    json.number("rss_bytes", bytes(line));
                } else if (line.startsWith("VmHWM:")) {
                    json.number("peak_rss_bytes", bytes(line));
                }
            }
        } catch (IOException unreadable) {
            return null;
        }
        return json.toString();
    }

    private static long bytes(String line) {
        return 1024 * Long.parseLong(line.substring(line.indexOf(':') + 1, line.indexOf(" kB")).trim());
    }
}
