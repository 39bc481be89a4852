package corpus;

import java.util.ArrayList;
import java.util.List;

/** The rest of a program's work: about two milliseconds of waiting, of making garbage, or of arithmetic. */
public final class Pace {
    public static final int ROUNDS = 200;

    private static volatile long sink;

    private Pace() {
    }

    public static void sleep() {
        try {
            Thread.sleep(2);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void churn() {
        long length = 0;
        for (int page = 0; page < 200; page++) {
            List<String> lines = new ArrayList<>();
            for (int line = 0; line < 100; line++) {
                lines.add("line " + line);
            }
            length += String.join("\n", lines).length();
        }
        sink = length;
    }

    public static void compute() {
        long state = sink | 1;
        for (int i = 0; i < 1_000_000; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        sink = state;
    }
}
