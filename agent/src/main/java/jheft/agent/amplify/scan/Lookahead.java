package jheft.agent.amplify.scan;

import java.util.Arrays;
import jheft.agent.amplify.rule.Memory;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Tracker;
import jheft.stubs.Unsafe;

/**
 * Brings what a walk needs next into the processor's cache. Java has no prefetch, but loads that nothing waits for
 * overlap, whereas the walk itself would wait for one miss after another.
 */
final class Lookahead {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int OBJECTS = 32;
    private static final int MOST_REFERENCES = 256;
    private static final int MOST_ELEMENTS = 16;

    private final Tracker tracker;
    private final Object[] referents = new Object[MOST_REFERENCES];
    private final long[] addresses = new long[MOST_REFERENCES];
    private int found;
    /** Only keeps the loads from being compiled away. */
    private int sink;

    Lookahead(Tracker tracker) {
        this.tracker = tracker;
    }

    /** Returns how many of the backlog's next objects it has covered. */
    int fetch(Backlog backlog) {
        if (backlog.peek(OBJECTS - 1) == null) {
            return 0;
        }
        int sum = 0;
        for (int i = 0; i < OBJECTS; i++) {
            sum += UNSAFE.getInt(backlog.peek(i), 0) + Memory.getInt(tracker.records.address(backlog.peekSlot(i)));
        }
        found = 0;
        for (int i = 0; i < OBJECTS; i++) {
            gather(backlog.peek(i));
        }
        for (int i = 0; i < found; i++) {
            sum += UNSAFE.getInt(referents[i], 0);
        }
        for (int i = 0; i < found; i++) {
            addresses[i] = tracker.addressToSeek(referents[i], tracker.layouts.ofObject(referents[i]));
        }
        for (int i = 0; i < found; i++) {
            sum += Memory.getInt(addresses[i]);
        }
        Arrays.fill(referents, 0, found, null);
        sink += sum;
        return OBJECTS;
    }

    private void gather(Object object) {
        Layout layout = tracker.layouts.ofObject(object);
        if (object instanceof Object[] elements) {
            for (int i = 0; i < Math.min(elements.length, MOST_ELEMENTS); i++) {
                add(elements[i]);
            }
        } else if (layout.kind == Layout.Kind.PLAIN) {
            for (Layout.Slot slot : layout.references) {
                add(UNSAFE.getReference(object, slot.offset()));
            }
        }
    }

    private void add(Object referent) {
        if (referent != null && found < MOST_REFERENCES) {
            referents[found++] = referent;
        }
    }
}
