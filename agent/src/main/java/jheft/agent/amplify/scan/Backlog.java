package jheft.agent.amplify.scan;

/** The objects that a scan has reached and is yet to look into, first in first out. */
final class Backlog {
    private static final int CHUNK = 4096;

    /** Set by {@link #take}. */
    int slot;
    int sizeHint;

    private Chunk head = new Chunk();
    private Chunk tail = head;
    private int read;
    private int written;

    private static final class Chunk {
        final Object[] objects = new Object[CHUNK];
        final int[] numbers = new int[2 * CHUNK];
        Chunk next;
    }

    void add(Object object, int itsSlot, int itsSizeHint) {
        if (written == CHUNK) {
            tail.next = new Chunk();
            tail = tail.next;
            written = 0;
        }
        tail.objects[written] = object;
        tail.numbers[2 * written] = itsSlot;
        tail.numbers[2 * written++ + 1] = itsSizeHint;
    }

    /** The one that {@link #take} will return after {@code others}; null if that is not at hand. */
    Object peek(int others) {
        return read + others < CHUNK ? head.objects[read + others] : null;
    }

    int peekSlot(int others) {
        return head.numbers[2 * (read + others)];
    }

    /** Null when it is empty. */
    Object take() {
        if (head == tail && read == written) {
            read = 0;
            written = 0;
            return null;
        }
        if (read == CHUNK) {
            head = head.next;
            read = 0;
        }
        Object object = head.objects[read];
        head.objects[read] = null;
        slot = head.numbers[2 * read];
        sizeHint = head.numbers[2 * read++ + 1];
        return object;
    }
}
