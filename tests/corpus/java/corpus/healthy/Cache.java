package corpus.healthy;

import corpus.Order;
import corpus.Pace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** A cache of the orders last used. It levels off or is still filling at the end, as its capacity decides. */
public final class Cache {
    private final Map<Integer, Order> orders;

    private Cache(int capacity) {
        orders = new LinkedHashMap<>(16, 0.75f, true) {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Order> eldest) {
                return size() > capacity;
            }
        };
    }

    private Order find(int id) {
        Order order = orders.get(id);
        if (order == null) {
            order = new Order(id);
            orders.put(id, order);
        }
        return order;
    }

    /** Each round brings a new order, and asks again about some recent ones. */
    public static long run(int capacity) {
        Cache cache = new Cache(capacity);
        Random random = new Random(1);
        long total = 0;
        for (int newest = 1_000; newest < 1_000 + Pace.ROUNDS; newest++) {
            total += cache.find(newest).totalCents();
            for (int again = 0; again < 3; again++) {
                total += cache.find(newest - random.nextInt(5)).totalCents();
            }
            Pace.churn();
        }
        return total;
    }
}
