package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;

/** Receipts are queued for a mailer that nobody runs. */
public final class Outbox {
    private final Queue<Receipt> unsent = new LinkedBlockingQueue<>();
    private long mailedCents;

    private record Receipt(int order, long cents) {
    }

    private long checkOut(Order order) {
        unsent.add(new Receipt(order.id(), order.totalCents()));
        return order.totalCents();
    }

    private void mail() {
        for (Receipt receipt = unsent.poll(); receipt != null; receipt = unsent.poll()) {
            mailedCents += receipt.cents();
        }
    }

    public static long run(boolean fixed) {
        Outbox outbox = new Outbox();
        long takings = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            takings += outbox.checkOut(new Order(id));
            Pace.sleep();
            if (fixed && id % 5 == 4) {
                outbox.mail();
            }
        }
        return takings;
    }
}
