package corpus.healthy;

import corpus.Order;
import corpus.Pace;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Results pile up untouched, and are then read somewhere else, or by code that is not instrumented. */
public final class HandedOn {
    private static final List<Order> JOURNAL = new ArrayList<>();

    private static final class RowError extends Exception {
        private static final long serialVersionUID = 1;

        RowError(int row) {
            super("row " + row);
        }
    }

    public static long toTheCaller() {
        List<Order> orders = collect();
        long total = 0;
        for (int i = 0; i < orders.size(); i++) {
            total += orders.get(i).totalCents();
            total += i % 20 == 0 ? List.of(i).size() + Integer.toString(i).length() : 0;
        }
        return total;
    }

    private static List<Order> collect() {
        List<Order> orders = new ArrayList<>();
        for (int id = 0; id < Pace.ROUNDS; id++) {
            orders.add(new Order(id));
            Pace.sleep();
        }
        return orders;
    }

    public static long toTheJdk() {
        List<RowError> errors = new ArrayList<>();
        List<Map.Entry<Integer, Integer>> pairs = new ArrayList<>();
        List<CompletableFuture<Void>> futures = new ArrayList<>();
        for (int row = 0; row < Pace.ROUNDS; row++) {
            errors.add(new RowError(row));
            pairs.add(new AbstractMap.SimpleEntry<>(row, 1));
            futures.add(CompletableFuture.completedFuture(null));
            Pace.sleep();
        }
        CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0])).join();
        return errors.stream().mapToLong(error -> error.getMessage().length()).sum()
                + pairs.stream().mapToLong(Map.Entry::getValue).sum();
    }

    public static long toAShutdownHook() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (int i = 0; i < 100; i++) {
                Pace.sleep();
            }
            System.err.println(JOURNAL.stream().mapToLong(Order::totalCents).sum());
        }));
        for (int id = 0; id < Pace.ROUNDS; id++) {
            JOURNAL.add(new Order(id));
            Pace.churn();
        }
        return JOURNAL.size();
    }
}
