package jheft.agent.amplify.track;

import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.rule.Memory;

/**
 * The slots of objects that have no mark, by identity hash and class. It holds no reference, so it keeps nothing alive;
 * the price is that two objects of one class with the same 31-bit hash count as one. Barriers read it without a lock.
 */
final class HashedSlots {
    /** Outgrown tables are never freed, as a barrier may still be reading one. */
    private volatile Table table = new Table(Memory.reserve(Long.BYTES << 14), (1 << 14) - 1);
    private int size;

    private record Table(long address, int mask) {
        long get(int cell) {
            return Memory.getLong(address + (long) Long.BYTES * cell);
        }

        void put(int cell, long entry) {
            Memory.putLong(address + (long) Long.BYTES * cell, entry);
        }

        void insert(long entry) {
            int cell = home(entry);
            while (get(cell) != 0) {
                cell = cell + 1 & mask;
            }
            put(cell, entry);
        }

        int home(long entry) {
            return (int) (entry >>> Barrier.SLOT_BITS) & mask;
        }
    }

    /** An entry is its key with the slot in the low bits. */
    static long keyOf(Object object) {
        long type = System.identityHashCode(object.getClass());
        return (type << 6 ^ System.identityHashCode(object)) << Barrier.SLOT_BITS;
    }

    /** 0 if there is none. */
    int find(long key) {
        Table cells = table;
        for (int cell = cells.home(key); true; cell = cell + 1 & cells.mask()) {
            long entry = cells.get(cell);
            if (entry == 0 || (entry & ~Barrier.SLOT_MASK) == key) {
                return (int) entry & Barrier.SLOT_MASK;
            }
        }
    }

    long addressToSeek(long key) {
        Table cells = table;
        return cells.address() + (long) Long.BYTES * cells.home(key);
    }

    void add(long key, int slot) {
        if (++size > table.mask() / 3 * 2) {
            Table larger = new Table(Memory.reserve(2L * Long.BYTES * (table.mask() + 1)), 2 * table.mask() + 1);
            for (int cell = 0; cell <= table.mask(); cell++) {
                if (table.get(cell) != 0) {
                    larger.insert(table.get(cell));
                }
            }
            table = larger;
        }
        table.insert(key | slot);
    }

    void dropFreed(Records records) {
        Table cells = table;
        int start = 0;
        while (cells.get(start) != 0) {
            start++;
        }
        boolean afterGap = false;
        for (int i = 1; i <= cells.mask(); i++) {
            int cell = start + i & cells.mask();
            long entry = cells.get(cell);
            if (entry == 0) {
                afterGap = false;
            } else if (records.isFree((int) entry & Barrier.SLOT_MASK)) {
                cells.put(cell, 0);
                size--;
                afterGap = true;
            } else if (afterGap) {
                cells.put(cell, 0);
                cells.insert(entry);
            }
        }
    }
}
