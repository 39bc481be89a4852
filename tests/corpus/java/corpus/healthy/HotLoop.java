package corpus.healthy;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** Springs are added as a simulation runs, and read only in a loop that the JIT compiles and hoists loads from. */
public final class HotLoop {
    private static final List<Spring> SPRINGS = new ArrayList<>();

    private static final class Spring {
        private final long stiffness;
        private final long rest;

        Spring(long stiffness, long rest) {
            this.stiffness = stiffness;
            this.rest = rest;
        }
    }

    private static long settle(Spring spring, long start) {
        long position = start;
        for (int step = 0; step < 10_000; step++) {
            position = (position * spring.stiffness + spring.rest) ^ (position >>> 9);
        }
        return position;
    }

    public static long run() {
        long position = 1;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            SPRINGS.add(new Spring(2 * round + 3, round));
            for (Spring spring : SPRINGS) {
                position = settle(spring, position);
            }
        }
        return position;
    }
}
