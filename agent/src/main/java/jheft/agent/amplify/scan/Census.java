package jheft.agent.amplify.scan;

import java.util.Arrays;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.rule.Fill;
import jheft.agent.amplify.rule.Memory;
import jheft.agent.amplify.rule.Penalty;
import jheft.agent.amplify.track.Events;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Records;
import jheft.agent.amplify.track.Tracker;

/** Runs each object's handlers as a scan reaches it, and adds it up under its path. */
final class Census {
    private static final int MOST_AGE = 0xffff;
    private static final int SETTLED_AGE = 3;

    final Paths paths;
    /** By amplifier, of all objects. */
    final long[] penalties;
    long liveBytes;
    long liveObjects;

    private final Tracker tracker;
    private final Records records;
    private final Events events;
    private final Amplifier[] amplifiers;
    private final boolean counts;
    private int scan;

    Census(Tracker tracker, Events events) {
        this.tracker = tracker;
        this.events = events;
        records = tracker.records;
        amplifiers = tracker.rules.amplifiers();
        counts = tracker.rules.counts();
        paths = new Paths(amplifiers.length);
        penalties = new long[amplifiers.length];
    }

    void begin() {
        scan = scan % MOST_AGE + 1;
        liveBytes = 0;
        liveObjects = 0;
        Arrays.fill(penalties, 0);
        for (int id = 0; id < paths.count(); id++) {
            paths.byId(id).clear();
        }
    }

    /** From 1 to 65,535, and round again. */
    int scan() {
        return scan;
    }

    boolean isReached(long record) {
        return Memory.getInt(record + Records.SCANS) >>> 16 == scan;
    }

    void place(long record, Node node) {
        Memory.putInt(record + Records.SCANS, scan << 16 | Memory.getInt(record + Records.SCANS) & MOST_AGE);
        Memory.putInt(record + Records.NODE, node.id);
    }

    Node nodeOf(long record) {
        return paths.byId(Memory.getInt(record + Records.NODE));
    }

    boolean wasAccessed(int slot, long record, Layout layout) {
        int signs = layout.showsEveryAccess ? Barrier.READ | Barrier.WRITTEN : -1;
        return (Barrier.touched[slot] & signs) != 0 || Records.has(record, Records.PRESUMED_READ);
    }

    boolean wasRetrieved(int slot) {
        return (Barrier.touched[slot] & Barrier.RETRIEVED) != 0
                || Records.has(records.address(slot), Records.EVER_RETRIEVED);
    }

    void count(int slot, long record, Layout layout, long bytes, Fill fill) {
        tracker.currentBytes = bytes;
        tracker.currentFill = fill;
        int scans = Memory.getInt(record + Records.SCANS);
        if ((scans & MOST_AGE) == 0) {
            events.discovered(record, layout);
        }
        events.catchUp(slot, record);
        events.reachedOnce(record);
        if ((scans & MOST_AGE) < MOST_AGE) {
            Memory.putInt(record + Records.SCANS, scans + 1);
        }
        Node node = nodeOf(record);
        if ((scans & MOST_AGE) <= SETTLED_AGE) {
            Memory.putInt(record + Records.FIRST_NODE, node.id);
        }
        liveBytes += bytes;
        liveObjects++;
        node.all.add(bytes, layout, Memory.getInt(record + Records.SITE));
        node.fill += fill.size();
        tell(record, node);
        addPenalties(record, layout, node, bytes);
    }

    private void addPenalties(long record, Layout layout, Node node, long bytes) {
        for (int i = 0; i < amplifiers.length; i++) {
            long at = amplifiers[i].penaltyOf(record);
            long penalty = Penalty.of(at);
            penalties[i] += penalty;
            if (penalty > 0 && (Penalty.flags(at) & Penalty.REFUTED) == 0) {
                Tally tally = node.amplified(i);
                tally.add(bytes, layout, Memory.getInt(record + Records.SITE));
                tally.penalty += penalty;
            }
        }
        if (counts) {
            node.reads += tracker.reads(record);
            node.writes += tracker.writes(record);
        }
    }

    /** Adds what happens at most once to an object, and must outlast it. */
    private void tell(long record, Node node) {
        if (Records.has(record, Records.EVER_RETRIEVED) && !Records.has(record, Records.RETRIEVAL_TOLD)) {
            Records.set(record, Records.RETRIEVAL_TOLD, true);
            node.retrieved++;
            formerNode(record, node).retrieved++;
        }
        for (int i = 0; i < amplifiers.length; i++) {
            long at = amplifiers[i].penaltyOf(record);
            if ((Penalty.flags(at) & (Penalty.REFUTED | Penalty.REFUTATION_TOLD)) == Penalty.REFUTED) {
                Penalty.flag(at, Penalty.REFUTATION_TOLD);
                node.amplified(i).refuted++;
                formerNode(record, node).amplified(i).refuted++;
            }
        }
    }

    private Node formerNode(long record, Node now) {
        Node first = paths.byId(Memory.getInt(record + Records.FIRST_NODE));
        return first == now ? paths.ignored : first;
    }

    /** Frees the records of what the scan did not reach. A last use before death still refutes. */
    void end() {
        tracker.currentBytes = 0;
        // Downwards, so that slots are given out again in rising order.
        for (int slot = records.end() - 1; slot > 0; slot--) {
            long record = records.address(slot);
            if (!records.isFree(slot) && !isReached(record)) {
                events.catchUp(slot, record);
                tell(record, nodeOf(record));
                nodeOf(record).died++;
                records.free(slot);
            }
        }
        tracker.swept();
        events.scanned();
        for (int id = paths.count() - 1; id >= 0; id--) {
            Node node = paths.byId(id);
            node.retainedBytes += node.all.bytes;
            if (node.parent != null) {
                node.parent.retainedBytes += node.retainedBytes;
            }
        }
    }

    /** Takes in the uses since the last scan. It walks no heap, so it also sees objects that have died since. */
    void close() {
        tracker.currentBytes = 0;
        for (int slot = 1; slot < records.end(); slot++) {
            if (!records.isFree(slot)) {
                long record = records.address(slot);
                events.catchUp(slot, record);
                tell(record, nodeOf(record));
            }
        }
    }
}
