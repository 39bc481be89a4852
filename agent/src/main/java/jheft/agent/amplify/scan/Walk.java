package jheft.agent.amplify.scan;

import java.util.concurrent.CancellationException;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.track.Edge;
import jheft.agent.amplify.track.Events;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Layouts;
import jheft.agent.amplify.track.Records;
import jheft.agent.amplify.track.Tracker;
import jheft.stubs.Unsafe;

/** Goes breadth first through what is strongly reachable, so that each object is placed by a shortest path. */
final class Walk {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int STAMP_BITS = Barrier.RETRIEVED_YOUNG - 1 & ~Barrier.SITE_MASK;

    /** Ends a walk early, as the JVM shuts down. */
    volatile boolean abandoned;

    private final Tracker tracker;
    private final Records records;
    private final Layouts layouts;
    private final Events events;
    private final Census census;
    private final Paths paths;
    private final Contents contents;
    private final Lookahead lookahead;
    private final boolean eachReference;
    private Backlog backlog;
    private Backlog remote;
    /** What the mark of a container's part holds once this scan has been through it. Parts have no record. */
    private int stamp;

    Walk(Tracker tracker, Events events, Census census) {
        this.tracker = tracker;
        this.events = events;
        this.census = census;
        records = tracker.records;
        layouts = tracker.layouts;
        paths = census.paths;
        contents = new Contents(this, census, layouts);
        lookahead = new Lookahead(tracker);
        eachReference = tracker.rules.need(Amplifier.EACH_REFERENCE);
    }

    void begin() {
        backlog = new Backlog();
        remote = new Backlog();
        stamp = census.scan() % (STAMP_BITS >>> Barrier.SITE_BITS) + 1 << Barrier.SITE_BITS;
    }

    void end() {
        backlog = null;
        remote = null;
    }

    /** Returns its slot; 0 if it has none. {@code presumedRead} matters only if its accesses cannot be seen. */
    int reach(Object object, Node from, Edge edge, boolean presumedRead, int sizeHint) {
        Layout layout = layouts.ofObject(object);
        int slot = tracker.slotOf(object, layout);
        if (slot == 0) {
            if (layout.origin == Origin.AGENT || layout.isInner && isClaimed(object, layout)) {
                return 0;
            }
            slot = tracker.adopt(object, layout);
        }
        long record = records.address(slot);
        if (presumedRead && !layout.showsEveryAccess || layout.unseen) {
            Records.set(record, Records.PRESUMED_READ, true);
        }
        if (!census.isReached(record)) {
            // A test instance, or a thread's task, starts a path of its own.
            boolean isRoot = from == paths.ignored && layout.origin == Origin.OWN;
            census.place(record, isRoot ? paths.follow(paths.top, layout.edge(Edge.Kind.FRAMEWORK))
                    : paths.follow(from, edge));
            backlog.add(object, slot, sizeHint);
        }
        if (eachReference) {
            tracker.currentBytes = layouts.bytesOf(object, layout);
            events.discovered(record, layout);
            events.reached(record);
        }
        return slot;
    }

    private boolean isClaimed(Object part, Layout layout) {
        int mark = UNSAFE.getInt(part, layout.markOffset);
        return mark >= 0 && (mark & STAMP_BITS) == stamp;
    }

    /** Makes it part of the container being opened. False if this scan has been through it. */
    boolean claim(Object part, Layout layout) {
        int mark = UNSAFE.getInt(part, layout.markOffset);
        int slot = mark < 0 ? tracker.slotOf(part, layout) : 0;
        if (slot != 0 ? census.isReached(records.address(slot)) : isClaimed(part, layout)) {
            return false;
        }
        UNSAFE.putInt(part, layout.markOffset, Math.max(0, mark) & ~STAMP_BITS | stamp);
        return true;
    }

    void drain() {
        int fetched = 0;
        for (Object object = backlog.take(); object != null; object = backlog.take()) {
            if (abandoned) {
                throw new CancellationException();
            }
            fetched = fetched > 0 ? fetched - 1 : lookahead.fetch(backlog);
            visit(object, backlog.slot, backlog.sizeHint);
        }
    }

    /** Follows the fields of threads, classes, loaders and frameworks. They reach nearly everything, so come last. */
    void drainRemote() {
        drain();
        for (Object object = remote.take(); object != null; object = remote.take()) {
            for (Layout.Slot slot : layouts.ofObject(object).references) {
                Object value = slot.remote() ? UNSAFE.getReference(object, slot.offset()) : null;
                if (value != null) {
                    reach(value, paths.ignored, null, true, Contents.NO_CONTAINER);
                }
            }
            drain();
        }
    }

    private void visit(Object object, int slot, int sizeHint) {
        Layout layout = layouts.ofObject(object);
        long record = records.address(slot);
        long bytes = layouts.bytesOf(object, layout);
        contents.reset(bytes);
        if (layout.kind == Layout.Kind.PLAIN) {
            visitFields(object, layout, census.nodeOf(record), census.wasAccessed(slot, record, layout));
        } else if (layout.kind == Layout.Kind.COLLECTION) {
            contents.ofCollection(object, layout, census.nodeOf(record), census.wasAccessed(slot, record, layout));
        } else if (layout.kind == Layout.Kind.REFERENCES) {
            contents.ofReferences((Object[]) object, layout, census.nodeOf(record), sizeHint);
        } else if (layout.kind == Layout.Kind.PRIMITIVES) {
            contents.ofPrimitives(object, layout, sizeHint);
        }
        census.count(slot, record, layout, bytes + contents.innerBytes, contents);
    }

    private void visitFields(Object object, Layout layout, Node node, boolean accessed) {
        int sizeHint = sizeHintOf(object, layout);
        boolean isLocal = node == paths.ignored && layout.origin == Origin.FRAMEWORK;
        for (Layout.Slot slot : layout.references) {
            if (!slot.remote() || isLocal && slot.edge().owner.origin == Origin.FRAMEWORK) {
                Object value = UNSAFE.getReference(object, slot.offset());
                if (value != null) {
                    reach(value, node, slot.edge(), accessed, sizeHint);
                }
            }
        }
        if (layout.hasRemote) {
            remote.add(object, 0, 0);
        }
    }

    private static int sizeHintOf(Object owner, Layout layout) {
        if (layout.unseen || !layout.origin.isApplication()) {
            return Contents.UNSEEN;
        }
        int size = Contents.NO_SIZE;
        for (long offset : layout.sizeOffsets) {
            int value = UNSAFE.getInt(owner, offset) + Math.max(0, layout.stackBias);
            size = value >= 0 && value < Contents.STACK && (size < 0 || value < size) ? value : size;
        }
        return size >= 0 && layout.stackBias >= 0 && layout.pushes ? size | Contents.STACK : size;
    }
}
