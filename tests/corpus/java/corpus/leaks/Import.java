package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** A batch that is never emptied, and that only a local variable holds. */
public final class Import {
    public static long run(boolean fixed) {
        List<Order> batch = new ArrayList<>();
        long total = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            Order order = new Order(id);
            batch.add(order);
            total += order.totalCents();
            Pace.churn();
            if (fixed && batch.size() == 8) {
                batch.clear();
            }
        }
        return total;
    }
}
