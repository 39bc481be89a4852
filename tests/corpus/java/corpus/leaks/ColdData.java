package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A small leak beside a large gazetteer, which is checked as it is loaded and hardly used after that. */
public final class ColdData {
    private static final Map<Integer, Place> GAZETTEER = new HashMap<>();
    private static final Map<Integer, Order> UNDELIVERED = new TreeMap<>();
    private static final int PLACES = 60_000;

    private record Place(String name, int zone) {
    }

    private static void load() {
        for (int code = 0; code < PLACES; code++) {
            GAZETTEER.put(code, new Place("place " + code, code % 9));
        }
        for (int code = 0; code < PLACES; code++) {
            if (GAZETTEER.get(code).name().isBlank()) {
                throw new IllegalStateException("place " + code + " has no name");
            }
        }
    }

    public static long run(boolean fixed) {
        load();
        long charged = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            Order order = new Order(id);
            UNDELIVERED.put(id, order);
            charged += order.totalCents() + 100L * GAZETTEER.get(id % 20).zone();
            Pace.churn();
            if (fixed) {
                UNDELIVERED.remove(id);
            }
        }
        return charged;
    }
}
