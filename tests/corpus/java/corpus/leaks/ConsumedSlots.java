package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.Arrays;

/** A home-made queue moves its head past what was taken, and never lets go of it. */
public final class ConsumedSlots {
    private static final class Backlog {
        private Order[] slots = new Order[8];
        private int head;
        private int tail;

        void add(Order order) {
            if (tail == slots.length) {
                slots = Arrays.copyOf(slots, 2 * tail);
            }
            slots[tail++] = order;
        }

        Order take() {
            return slots[head++];
        }

        void compact() {
            System.arraycopy(slots, head, slots, 0, tail - head);
            Arrays.fill(slots, tail - head, tail, null);
            tail -= head;
            head = 0;
        }
    }

    private static final Backlog BACKLOG = new Backlog();

    public static long run(boolean fixed) {
        long takings = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            BACKLOG.add(new Order(id));
            Pace.churn();
            takings += BACKLOG.take().totalCents();
            if (fixed) {
                BACKLOG.compact();
            }
        }
        return takings;
    }
}
