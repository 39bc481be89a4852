package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** A commit does not discard the lambda that would have undone it, nor the order that the lambda captured. */
public final class Rollbacks {
    private final List<Runnable> onRollback = new ArrayList<>();
    private long balance;

    private void charge(Order order) {
        balance += order.totalCents();
        onRollback.add(() -> balance -= order.totalCents());
    }

    public static long run(boolean fixed) {
        Rollbacks ledger = new Rollbacks();
        for (int id = 0; id < Pace.ROUNDS; id++) {
            ledger.charge(new Order(id));
            Pace.compute();
            if (fixed) {
                ledger.onRollback.clear();
            }
        }
        return ledger.balance;
    }
}
