package corpus.healthy;

import corpus.Order;
import corpus.Pace;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** What piles up here is the collector's to take. */
public final class WeaklyHeld {
    private static final Map<Order, String> NOTES = new WeakHashMap<>();
    private static SoftReference<Map<Integer, byte[]>> thumbnails = new SoftReference<>(null);

    public static long inWeakMap() {
        long total = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            Order order = new Order(id);
            NOTES.put(order, "gift wrap " + id);
            Pace.sleep();
            total += NOTES.get(order).length();
        }
        return total;
    }

    private static byte[] thumbnail(int picture) {
        Map<Integer, byte[]> cached = thumbnails.get();
        if (cached == null) {
            cached = new HashMap<>();
            thumbnails = new SoftReference<>(cached);
        }
        return cached.computeIfAbsent(picture, id -> ("picture " + id).repeat(20).getBytes(StandardCharsets.UTF_8));
    }

    public static long bySoftReference() {
        long total = 0;
        for (int picture = 0; picture < Pace.ROUNDS; picture++) {
            total += thumbnail(picture).length;
            Pace.churn();
        }
        return total;
    }
}
