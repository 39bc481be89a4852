package jheft.agent.amplify.scan;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Arrays;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.rule.Fill;
import jheft.agent.amplify.track.Edge;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Layouts;
import jheft.stubs.Unsafe;

/** Looks into one container at a time: passes on what it holds, and measures how full it is. */
final class Contents implements Fill {
    /** Size hints. Others are what the owner's size field says, with STACK if all beyond that is dead. */
    static final int NO_CONTAINER = -1;
    static final int NO_SIZE = -2;
    static final int UNSEEN = -3;
    static final int STACK = 1 << 30;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** The bytes of a JDK container's tables and nodes. */
    long innerBytes;

    private final Walk walk;
    private final Census census;
    private final Layouts layouts;
    private final long[] held = new long[Edge.Kind.values().length];
    private final long[] taken = new long[held.length];
    private Object[] parts = new Object[64];
    private int partCount;
    /** The collection being opened, and those inside it. Its views and its mutex lead back to them. */
    private final Object[] layers = new Object[8];
    private int layerCount;
    private boolean isContainer;
    private long capacity;
    private long size;
    private long retrieved;
    private long slotBytes;
    private long ownBytes;

    Contents(Walk walk, Census census, Layouts layouts) {
        this.walk = walk;
        this.census = census;
        this.layouts = layouts;
    }

    void reset(long bytes) {
        isContainer = false;
        innerBytes = 0;
        capacity = 0;
        size = 0;
        retrieved = 0;
        slotBytes = 0;
        ownBytes = bytes;
    }

    void ofPrimitives(Object array, Layout layout, int hint) {
        if (hint >= 0) {
            int declared = hint & ~STACK;
            long extent = extentOf(array, layout);
            // A size with no data behind it counts something else.
            int length = Array.getLength(array);
            isContainer = length > 0 && declared <= length && (extent > 0 || declared <= 1);
            measure(array, layout, Math.max(extent, declared));
            retrieved = size;
        }
    }

    void ofReferences(Object[] array, Layout layout, Node node, int hint) {
        int inUse = hint >= STACK && isPacked(array, hint & ~STACK) ? hint & ~STACK : array.length;
        long filled = 0;
        for (int i = 0; i < array.length; i++) {
            Object element = array[i];
            if (element != null) {
                Edge edge = layout.edge(i < inUse ? Edge.Kind.ELEMENT : Edge.Kind.POPPED);
                int slot = walk.reach(element, node, edge, hint == UNSEEN, NO_CONTAINER);
                filled++;
                retrieved += slot == 0 || census.wasRetrieved(slot) ? 1 : 0;
            }
        }
        isContainer = array.length > 0 && (hint >= 0 || hint == NO_SIZE);
        measure(array, layout, filled);
    }

    /** Whether elements run without a gap from the start to beyond the size, which a hash table's would not. */
    private static boolean isPacked(Object[] array, int size) {
        int end = 0;
        while (end < array.length && array[end] != null) {
            end++;
        }
        return end > size;
    }

    private void measure(Object array, Layout layout, long filled) {
        size = Math.max(size, filled);
        if (Array.getLength(array) > capacity) {
            capacity = Array.getLength(array);
            slotBytes = layout.elementBytes;
        }
    }

    /** How many elements there are up to the last that is not zero. */
    private static long extentOf(Object array, Layout layout) {
        long start = layout.firstElement;
        long end = start + (long) Array.getLength(array) * layout.elementBytes;
        while (end > start) {
            if (end % Long.BYTES == 0 && end - start >= Long.BYTES && UNSAFE.getLong(array, end - Long.BYTES) == 0) {
                end -= Long.BYTES;
            } else if (UNSAFE.getByte(array, end - 1) == 0) {
                end--;
            } else {
                break;
            }
        }
        return (end - start + layout.elementBytes - 1) / layout.elementBytes;
    }

    /** Its tables and nodes count as part of it, and are never judged: a resize touches them all. */
    void ofCollection(Object collection, Layout layout, Node node, boolean accessed) {
        isContainer = true;
        Arrays.fill(held, 0);
        Arrays.fill(taken, 0);
        layers[0] = collection;
        layerCount = 1;
        open(collection, layout, layout, node, accessed);
        while (partCount > 0) {
            Object part = parts[--partCount];
            parts[partCount] = null;
            open(part, layouts.ofObject(part), layout, node, accessed);
        }
        Arrays.fill(layers, 0, layerCount, null);
        long primitives = size;
        for (int role = 0; role < held.length; role++) {
            size = Math.max(size, held[role]);
            retrieved = Math.max(retrieved, taken[role]);
        }
        retrieved = Math.max(retrieved, primitives);
        capacity = Math.max(capacity, size);
    }

    private void open(Object part, Layout layout, Layout container, Node node, boolean accessed) {
        boolean isCleared = layout.isReference && ((Reference<?>) part).refersTo(null);
        for (Layout.Slot slot : layout.references) {
            Object value = UNSAFE.getReference(part, slot.offset());
            if (value == null) {
                continue;
            }
            if (slot.role() != Edge.Kind.FIELD) {
                if (!isCleared) {
                    hold(value, slot.role(), container, node);
                }
                continue;
            }
            Layout type = layouts.ofObject(value);
            boolean inJdk = slot.edge().owner.origin == Origin.JDK;
            if (inJdk && type.elementBytes > 0 && !slot.name().equals("keyUniverse")) {
                openTable(value, type, container, node);
            } else if (inJdk && type.isInner) {
                take(value, type);
            } else {
                walk.reach(value, node, slot.edge(), accessed, NO_CONTAINER);
            }
        }
    }

    private void openTable(Object table, Layout layout, Layout container, Node node) {
        int length = Array.getLength(table);
        innerBytes += length == 0 ? 0 : layout.arrayBytes(length);
        if (!(table instanceof Object[] elements)) {
            measure(table, layout, extentOf(table, layout));
            return;
        }
        measure(table, layout, 0);
        for (Object element : elements) {
            if (element != null) {
                Layout type = layout.holdsPayload ? null : layouts.ofObject(element);
                if (type != null && type.isInner) {
                    take(element, type);
                    // At once, while it is in the cache; what it leads to waits its turn.
                    if (partCount > 0 && parts[partCount - 1] == element) {
                        parts[--partCount] = null;
                        open(element, type, container, node, false);
                    }
                } else {
                    hold(element, Edge.Kind.ELEMENT, container, node);
                }
            }
        }
    }

    private void take(Object part, Layout layout) {
        if (walk.claim(part, layout)) {
            innerBytes += layouts.bytesOf(part, layout);
            if (partCount == parts.length) {
                parts = Arrays.copyOf(parts, 2 * partCount);
            }
            parts[partCount++] = part;
            if (layout.kind == Layout.Kind.COLLECTION && layerCount < layers.length) {
                layers[layerCount++] = part;
            }
        } else if (layout.kind == Layout.Kind.COLLECTION && !isLayer(part) && size == 0
                && held[Edge.Kind.KEY.ordinal()] == 0) {
            isContainer = false; // only a view of one that was counted elsewhere
        }
    }

    private boolean isLayer(Object part) {
        for (int i = 0; i < layerCount; i++) {
            if (layers[i] == part) {
                return true;
            }
        }
        return false;
    }

    private void hold(Object value, Edge.Kind role, Layout container, Node node) {
        Edge.Kind shown = container.isSet && role == Edge.Kind.KEY ? Edge.Kind.ELEMENT : role;
        int slot = walk.reach(value, node, container.edge(shown), false, NO_CONTAINER);
        if (!container.isSet || role != Edge.Kind.VALUE) {
            held[role.ordinal()]++;
            taken[role.ordinal()] += slot == 0 || census.wasRetrieved(slot) ? 1 : 0;
        }
    }

    @Override
    public boolean isContainer() {
        return isContainer;
    }

    @Override
    public long capacity() {
        return isContainer ? capacity : 0;
    }

    @Override
    public long size() {
        return isContainer ? size : 0;
    }

    @Override
    public long retrieved() {
        return isContainer ? retrieved : 0;
    }

    @Override
    public long spareBytes() {
        if (!isContainer) {
            return 0;
        }
        return size == 0 ? ownBytes + innerBytes : Math.max(0, capacity - size) * slotBytes;
    }
}
