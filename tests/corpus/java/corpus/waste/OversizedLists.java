package corpus.waste;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** Each basket has room for a thousand orders, and holds three. */
public final class OversizedLists {
    private static final class Basket {
        private final List<Order> orders;

        Basket(int capacity) {
            orders = new ArrayList<>(capacity);
        }
    }

    public static long run(boolean fixed) {
        Basket[] baskets = new Basket[200];
        for (int id = 0; id < baskets.length; id++) {
            baskets[id] = new Basket(fixed ? 3 : 1_000);
            for (int line = 0; line < 3; line++) {
                baskets[id].orders.add(new Order(id + line));
            }
        }
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (Basket basket : baskets) {
                for (Order order : basket.orders) {
                    total += order.totalCents();
                }
            }
            Pace.churn();
        }
        return total;
    }
}
