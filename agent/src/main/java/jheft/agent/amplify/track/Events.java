package jheft.agent.amplify.track;

import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Rules;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.rule.Memory;
import jheft.agent.amplify.rule.Penalty;

/** Runs the amplifiers' handlers. The caller has entered the tracker. */
public final class Events {
    private final Tracker tracker;
    private final Amplifier[] amplifiers;
    private final int[] needs;
    private final Selection[] selections;
    private final Words words;
    private int bornSinceScan;

    public Events(Tracker tracker) {
        this.tracker = tracker;
        amplifiers = tracker.rules.amplifiers();
        needs = new int[amplifiers.length];
        selections = new Selection[amplifiers.length];
        for (int i = 0; i < amplifiers.length; i++) {
            needs[i] = amplifiers[i].shape().needs();
            selections[i] = new Selection(amplifiers[i], i, tracker.layouts);
        }
        words = new Words(tracker.layouts);
    }

    /** Only a scan frees records, so one is due when this is large. */
    public int bornSinceScan() {
        return bornSinceScan;
    }

    public void scanned() {
        bornSinceScan = 0;
    }

    /** {@code type} is what it is selected by: its class, or for a class that stands in as an object, that class. */
    public int birth(Object object, Layout type, int site) {
        Layout layout = tracker.layouts.ofObject(object);
        boolean wanted = tracker.rules.counts();
        for (int i = 0; i < amplifiers.length; i++) {
            wanted |= (needs[i] & Amplifier.BIRTH) != 0 && selections[i].mayTrack(type);
        }
        if (!wanted) {
            tracker.sample(object, site);
            return 0;
        }
        int slot = tracker.slotOf(object, layout);
        if (slot == 0) {
            slot = tracker.adopt(object, layout);
            bornSinceScan++;
        }
        long record = tracker.records.address(slot);
        if (Memory.getInt(record + Records.SITE) == 0) {
            Memory.putInt(record + Records.SITE, site);
        }
        tracker.currentBytes = tracker.layouts.bytesOf(object, layout);
        for (int i = 0; i < amplifiers.length; i++) {
            boolean selects = (needs[i] & Amplifier.BIRTH) != 0 && Penalty.flags(amplifiers[i].penaltyOf(record)) == 0;
            if (selects && select(i, record, type)) {
                amplifiers[i].onAllocation(record);
            }
        }
        return slot;
    }

    private boolean select(int index, long record, Layout type) {
        long partition = selections[index].partitionOf(type);
        Amplifier amplifier = amplifiers[index];
        Penalty.flag(amplifier.penaltyOf(record), partition == 0 ? Penalty.IGNORED : Penalty.TRACKED);
        if (partition > 1) {
            amplifier.join(record, partition);
        }
        if (partition != 0) {
            amplifier.initialise(record);
        }
        return partition != 0;
    }

    private boolean tracks(int index, long record) {
        return (Penalty.flags(amplifiers[index].penaltyOf(record)) & Penalty.TRACKED) != 0;
    }

    /** {@code member} is 0 for an array element, whose index is {@code word}. Else that is the value written. */
    public void access(Object object, int how, int member, long word) {
        Layout layout = tracker.layouts.ofObject(object);
        int slot = tracker.slotOf(object, layout);
        if (slot == 0) {
            return;
        }
        Barrier.touch(Integer.MIN_VALUE | slot, how);
        long record = tracker.records.address(slot);
        long counter = record + (how == Barrier.READ ? Records.READS : Records.WRITES);
        Memory.putLong(counter, Memory.getLong(counter) + 1);
        int wanted = member == 0 ? Amplifier.ELEMENTS : Amplifier.EVERY_ACCESS;
        for (int i = 0; i < amplifiers.length; i++) {
            if ((needs[i] & wanted) != 0 && tracks(i, record)) {
                tracker.currentBytes = tracker.layouts.bytesOf(object, layout);
                long before = member == 0 ? word : Words.ofField(object, layout, tracker.nameOf(member));
                if (how == Barrier.READ) {
                    amplifiers[i].onRead(record, member, before, before);
                } else {
                    amplifiers[i].onWrite(record, member, before, word);
                }
            }
        }
    }

    public void call(Object receiver, int method, long word, Object result) {
        Layout layout = tracker.layouts.ofObject(receiver);
        int slot = receiver instanceof Class<?> type
                ? birth(receiver, tracker.layouts.of(type), 0) : tracker.slotOf(receiver, layout);
        long record = tracker.records.address(slot);
        for (int i = 0; slot != 0 && i < amplifiers.length; i++) {
            if (tracks(i, record) && Rules.watchesCallsOf(amplifiers[i], tracker.nameOf(method))) {
                tracker.currentBytes = tracker.layouts.bytesOf(receiver, layout);
                amplifiers[i].onCall(record, method, result == null ? word : words.fingerprint(result));
            }
        }
    }

    /** A scan has reached it for the first time. */
    public void discovered(long record, Layout layout) {
        for (int i = 0; i < amplifiers.length; i++) {
            if ((needs[i] & Amplifier.BIRTH) == 0 && Penalty.flags(amplifiers[i].penaltyOf(record)) == 0) {
                select(i, record, layout);
            }
        }
    }

    /** Runs the handlers that the barrier's mark stands for. */
    public void catchUp(int slot, long record) {
        byte[] touched = Barrier.touched;
        int seen = touched[slot];
        int presumed = Records.has(record, Records.PRESUMED_READ) ? Barrier.READ : 0;
        if (seen == 0 && presumed == 0) {
            return;
        }
        touched[slot] = 0;
        Records.set(record, Records.PRESUMED_READ, false);
        if ((seen & Barrier.RETRIEVED) != 0) {
            Records.set(record, Records.EVER_RETRIEVED, true);
            presumed |= Records.has(record, Records.READ_IF_RETRIEVED) ? Barrier.READ : 0;
        }
        for (int i = 0; i < amplifiers.length; i++) {
            boolean sawAll = (needs[i] & Amplifier.ELEMENTS) != 0
                    && tracker.layouts.byId(Memory.getInt(record + Records.LAYOUT)).elementBytes > 0;
            int pending = sawAll ? 0 : (needs[i] & Amplifier.EVERY_ACCESS) != 0 ? presumed : seen | presumed;
            if ((pending & Barrier.WRITTEN) != 0 && tracks(i, record)) {
                amplifiers[i].onWrite(record, 0, 0, 0);
            }
            if ((pending & Barrier.READ) != 0 && tracks(i, record)) {
                amplifiers[i].onRead(record, 0, 0, 0);
            }
        }
    }

    public void reached(long record) {
        for (int i = 0; i < amplifiers.length; i++) {
            if (tracks(i, record)) {
                amplifiers[i].onReached(record);
            }
        }
    }

    public void reachedOnce(long record) {
        for (int i = 0; i < amplifiers.length; i++) {
            if (tracks(i, record)) {
                amplifiers[i].onReachedOnce(record);
            }
        }
    }
}
