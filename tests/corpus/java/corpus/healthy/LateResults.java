package corpus.healthy;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Results pile up untouched, and are all read once the work is done. */
public final class LateResults {
    private static final List<Order> ORDERS = new ArrayList<>();

    private final Map<String, Long> timings = new HashMap<>();

    public static long asObjects() {
        for (int id = 0; id < Pace.ROUNDS; id++) {
            ORDERS.add(new Order(id));
            Pace.sleep();
        }
        return ORDERS.stream().mapToLong(Order::totalCents).sum();
    }

    public static long asArrays() {
        List<double[]> rows = new ArrayList<>();
        for (int step = 0; step < Pace.ROUNDS; step++) {
            rows.add(new double[] {step, Math.sqrt(step), Math.log1p(step)});
            Pace.compute();
        }
        double total = 0;
        for (double[] row : rows) {
            total += row[0] + row[1] + row[2];
        }
        return Math.round(total);
    }

    public static long asBoxes() {
        LateResults results = new LateResults();
        for (int job = 0; job < Pace.ROUNDS; job++) {
            results.timings.put("job " + job, 1_000L + 7L * job);
            Pace.churn();
        }
        long total = 0;
        for (long timing : results.timings.values()) {
            total += timing;
        }
        return total;
    }
}
