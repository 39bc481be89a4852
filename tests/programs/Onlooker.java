import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Prints what a program could notice of instrumentation. */
public final class Onlooker {
    private static final List<Object> KEPT = new ArrayList<>();

    private Onlooker() {
    }

    @SuppressWarnings("serial")
    static final class Item implements Serializable, Cloneable {
        Item next;
        long total;
        double share;
        float weight;
        int[] marks;

        @Override
        public Item clone() throws CloneNotSupportedException {
            return (Item) super.clone();
        }
    }

    record Point(int x, long y) implements Serializable {
    }

    public static void main(String[] arguments) throws Exception {
        for (Class<?> type : List.of(Item.class, Point.class, String.class, Thread.class, Class.class, HashMap.class,
                HashMap.class.getSuperclass())) {
            System.out.println(Arrays.stream(type.getDeclaredFields()).map(Field::getName).toList());
            System.out.println(type.getFields().length + " " + ObjectStreamClass.lookupAny(type).getSerialVersionUID());
        }
        Item item = new Item();
        fail(() -> item.next.total++);
        fail(() -> item.next.share = 1);
        fail(() -> item.next.next = item);
        fail(() -> item.marks[0] = 1);
        fail(() -> System.out.println((new Item[1])[0].weight));
        fail(() -> new ArrayList<>(KEPT).get(3));
        System.out.println(Byte.class.getMethod("toString").invoke((byte) 7) + " " + new Point(1, 2));

        Thread.currentThread().interrupt();
        System.out.println(work(item, 3000) + " " + Thread.interrupted());
        System.out.println(inManyThreads());
        System.out.println("unloaded " + unloads());
    }

    private static void fail(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            System.out.println(failure + " " + failure.getStackTrace()[0] + " " + failure.getStackTrace().length);
        }
    }

    private static double work(Item model, int rounds) throws CloneNotSupportedException {
        Map<Long, Item> recent = new HashMap<>();
        double[] sums = new double[2];
        for (long round = 0; round < rounds; round++) {
            Item copy = model.clone();
            copy.total += round;
            copy.share = round / 2.0;
            copy.weight = round > 5 ? new Item().weight : 1;
            recent.put(round % 50, copy);
            sums[(int) round % 2] += recent.get(round % 50).total + copy.share + copy.weight;
        }
        return sums[0] - 2 * sums[1];
    }

    private static double inManyThreads() throws Exception {
        ExecutorService pool = Runtime.version().feature() < 21 ? Executors.newFixedThreadPool(8)
                : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Future<Double>> results = new ArrayList<>();
        for (int task = 0; task < 300; task++) {
            results.add(pool.submit(() -> {
                synchronized (KEPT) {
                    work(new Item(), 20);
                }
                Thread.sleep(1);
                return work(new Item(), 100);
            }));
        }
        double sum = 0;
        for (Future<Double> result : results) {
            sum += result.get();
        }
        pool.shutdown();
        return sum;
    }

    private static boolean unloads() throws Exception {
        URL[] classes = {Onlooker.class.getProtectionDomain().getCodeSource().getLocation()};
        URLClassLoader loader = new URLClassLoader(classes, null);
        var constructor = loader.loadClass(Item.class.getName()).getDeclaredConstructor();
        constructor.setAccessible(true);
        KEPT.add(constructor.newInstance());
        for (int round = 0; round < 200_000; round++) {
            KEPT.add(new Item());
            KEPT.remove(1);
        }
        WeakReference<Object> watched = new WeakReference<>(loader);
        loader.close();
        KEPT.clear();
        loader = null;
        constructor = null;
        for (int tries = 0; tries < 10 && watched.get() != null; tries++) {
            System.gc();
        }
        return watched.get() == null;
    }
}
