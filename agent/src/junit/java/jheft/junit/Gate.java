package jheft.junit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Has {@code jheft report} judge a test's scans, so that a test and a build get the same verdict. */
final class Gate {
    private static final int BAD_INPUT = 2;
    private static final int GATE_FAILED = 90;

    private final List<String> options = new ArrayList<>();

    Gate(Amplify settings) {
        if (settings.failOn().length > 0) {
            options.add("--fail-on=" + String.join(",", settings.failOn()));
        }
        if (settings.maxVso() != Double.POSITIVE_INFINITY) {
            options.add("--max-vso=" + settings.maxVso());
        }
        if (options.isEmpty()) {
            throw new ExtensionConfigurationException("@Amplify: nothing could fail this test; give failOn or maxVso");
        }
        if (!settings.baseline().isEmpty()) {
            options.add("--baseline=" + settings.baseline());
        }
    }

    void check(String python, String scans) throws InterruptedException {
        // -P keeps Python from importing whatever lies in the test's working folder.
        ProcessBuilder command = new ProcessBuilder(python, "-P", "-m", "jheft", "report", scans);
        command.command().addAll(options);
        command.environment().put("PYTHONIOENCODING", "utf-8");
        command.environment().remove("FORCE_COLOR");
        Process process;
        String report;
        try {
            process = command.redirectErrorStream(true).start();
            process.getOutputStream().close();
            report = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new IllegalStateException("@Amplify: cannot run jheft with " + python
                    + "; install jheft where the tests run, and take the JVM's options from that copy", e);
        }
        switch (process.waitFor()) {
            case 0 -> { }
            case GATE_FAILED -> throw new AssertionError(report);
            case BAD_INPUT -> throw new ExtensionConfigurationException("@Amplify: " + report);
            default -> throw new IllegalStateException("@Amplify: the test could not be judged\n" + report);
        }
    }
}
