package corpus.healthy;

import corpus.Pace;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Tables are computed when first needed. There are only so many, and they come ever more seldom. */
public final class LazyTables {
    private static final int[][] POWERS = new int[48][];
    private static final Map<Integer, String> LABELS = new HashMap<>();

    private static int[] powersOf(int base) {
        if (POWERS[base] == null) {
            int[] powers = new int[32];
            powers[0] = 1;
            for (int i = 1; i < powers.length; i++) {
                powers[i] = powers[i - 1] * (base + 2) % 1_009;
            }
            POWERS[base] = powers;
        }
        return POWERS[base];
    }

    public static long run() {
        Random random = new Random(2);
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (int lookup = 0; lookup < 2; lookup++) {
                total += powersOf(random.nextInt(POWERS.length))[random.nextInt(32)];
                total += LABELS.computeIfAbsent(random.nextInt(60), minute -> minute + " past").length();
            }
            Pace.compute();
        }
        return total;
    }
}
