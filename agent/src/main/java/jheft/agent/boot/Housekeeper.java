package jheft.agent.boot;

import jheft.agent.AgentThread;
import jheft.agent.heap.HeapKnob;
import jheft.agent.ledger.Ledger;

/** Does the slow work, so that the channel always answers at once, and what must go on without a controller. */
final class Housekeeper extends AgentThread {
    private static final long PERIOD_MILLIS = 500;

    private final Ledger ledger;
    private final HeapKnob knob;

    Housekeeper(Ledger ledger, HeapKnob knob) {
        super("housekeeper");
        this.ledger = ledger;
        this.knob = knob;
    }

    @Override
    protected void work() {
        while (true) {
            try {
                knob.serveRequests(PERIOD_MILLIS);
                ledger.sweep();
            } catch (InterruptedException | OutOfMemoryError passing) {
                // Some applications interrupt every thread, and some recover from a full heap.
                continue;
            }
        }
    }
}
