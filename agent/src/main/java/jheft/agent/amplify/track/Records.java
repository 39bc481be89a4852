package jheft.agent.amplify.track;

import java.util.Arrays;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.rule.Memory;

/** A record outside the heap for each tracked object: these columns, then each amplifier's own. */
public final class Records {
    /** The object's place in the tree of paths; in a free record, the next free slot. */
    public static final int NODE = 0;
    public static final int SITE = 4;
    /** 0 in a free record. */
    public static final int LAYOUT = 8;
    /** The last scan that reached it in the upper half, and how many did in the lower. */
    public static final int SCANS = 12;
    /** Its node when it became old enough for a penalty, which a use refutes there too, wherever it has moved since. */
    public static final int FIRST_NODE = 16;
    public static final int FLAGS = 20;
    /** Tells a reused slot from the one that an unreached object's mark still names. */
    static final int GENERATION = 21;
    static final int READS = 22;
    static final int WRITES = 30;
    static final int BYTES = READS;
    static final int BYTES_WITH_COUNTS = WRITES + Long.BYTES;

    public static final int EVER_RETRIEVED = 1;
    public static final int RETRIEVAL_TOLD = 2;
    /** The object whose field holds it was accessed, and its own accesses cannot be seen. */
    public static final int PRESUMED_READ = 4;
    static final int READ_IF_RETRIEVED = 8;

    private static final int CHUNK_BITS = 13;
    private static final int GENERATIONS = 15;

    private final int stride;
    private final long[] chunks = new long[1 << Barrier.SLOT_BITS - CHUNK_BITS];
    private int end = 1;
    private int firstFree;

    Records(int stride) {
        this.stride = stride;
    }

    public long address(int slot) {
        return chunks[slot >>> CHUNK_BITS] + (long) stride * (slot & (1 << CHUNK_BITS) - 1);
    }

    /** Slots in use are from 1 to before this. */
    public int end() {
        return end;
    }

    int allocate(Layout layout) {
        int slot = firstFree;
        if (slot != 0) {
            firstFree = Memory.getInt(address(slot) + NODE);
            byte generation = Memory.getByte(address(slot) + GENERATION);
            for (int at = 0; at < stride; at++) {
                Memory.putByte(address(slot) + at, (byte) 0);
            }
            Memory.putByte(address(slot) + GENERATION, (byte) (generation + 1 & GENERATIONS));
            Barrier.touched[slot] = 0;
        } else {
            if (end == Barrier.SLOT_MASK) {
                throw new IllegalStateException("it has more than " + end + " live objects");
            }
            if (chunks[end >>> CHUNK_BITS] == 0) {
                chunks[end >>> CHUNK_BITS] = Memory.reserve((long) stride << CHUNK_BITS);
            }
            if (end >= Barrier.touched.length) {
                Barrier.touched = Arrays.copyOf(Barrier.touched, Math.max(2 * end, 1 << 16));
            }
            slot = end++;
        }
        Memory.putInt(address(slot) + LAYOUT, layout.id);
        return slot;
    }

    public void free(int slot) {
        Memory.putInt(address(slot) + LAYOUT, 0);
        Memory.putInt(address(slot) + NODE, firstFree);
        firstFree = slot;
    }

    public boolean isFree(int slot) {
        return Memory.getInt(address(slot) + LAYOUT) == 0;
    }

    int markOf(int slot) {
        return Integer.MIN_VALUE | Memory.getByte(address(slot) + GENERATION) << Barrier.SLOT_BITS | slot;
    }

    /** 0 if the mark is out of date. */
    int slotOf(int mark, Layout layout) {
        int slot = mark & Barrier.SLOT_MASK;
        return slot < end && Memory.getInt(address(slot) + LAYOUT) == layout.id && markOf(slot) == mark ? slot : 0;
    }

    public static boolean has(long record, int flag) {
        return (Memory.getByte(record + FLAGS) & flag) != 0;
    }

    public static void set(long record, int flag, boolean on) {
        int flags = Memory.getByte(record + FLAGS);
        Memory.putByte(record + FLAGS, (byte) (on ? flags | flag : flags & ~flag));
    }
}
