package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The map stays at four regions, while the lists in it grow. */
public final class Regions {
    private static final List<String> NAMES = List.of("north", "east", "south", "west");

    private final Map<String, List<Order>> awaitingPickup = new HashMap<>();

    public static long run(boolean fixed) {
        Regions depot = new Regions();
        long shipped = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            Order order = new Order(id);
            String region = NAMES.get(id % NAMES.size());
            depot.awaitingPickup.computeIfAbsent(region, name -> new ArrayList<>()).add(order);
            Pace.churn();
            shipped += order.totalCents();
            if (fixed) {
                depot.awaitingPickup.get(region).remove(order);
            }
        }
        return shipped;
    }
}
