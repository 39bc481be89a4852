package corpus.waste;

import corpus.Pace;
import java.util.Arrays;

/** A home-made table is loaded with the rates of thirty years, and asked only about the last month. */
public final class UnreadTable {
    private static final int MONTH = 30;

    private record Rate(int daysAgo, long micros) {
    }

    private static final class Table {
        private Rate[] rows = new Rate[16];
        private int size;

        void add(Rate rate) {
            if (size == rows.length) {
                rows = Arrays.copyOf(rows, 2 * size);
            }
            rows[size++] = rate;
        }

        Rate get(int index) {
            return rows[index];
        }
    }

    private final Table rates = new Table();

    public static long run(boolean fixed) {
        UnreadTable exchange = new UnreadTable();
        for (int day = 0; day < (fixed ? MONTH : 360 * MONTH); day++) {
            exchange.rates.add(new Rate(day, 1_100_000 + 37L * day));
        }
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            total += exchange.rates.get(round % MONTH).micros();
            Pace.compute();
        }
        return total;
    }
}
