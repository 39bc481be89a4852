package corpus.leaks;

import corpus.Pace;
import java.util.HashSet;
import java.util.Set;

/** The ids of finished transfers stay in the set of those under way. */
public final class InFlight {
    private static final Set<Long> TRANSFERS = new HashSet<>();

    public static long run(boolean fixed) {
        long started = 0;
        for (long id = 7_000_000_000L; started < Pace.ROUNDS; id += 3) {
            if (TRANSFERS.add(id)) {
                started++;
                Pace.compute();
            }
            if (fixed) {
                TRANSFERS.remove(id);
            }
        }
        return started;
    }
}
