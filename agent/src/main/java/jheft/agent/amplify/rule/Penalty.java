package jheft.agent.amplify.rule;

/** An object's counter under one amplifier, and a byte of flags. */
public final class Penalty {
    public static final int BYTES = Float.BYTES + 1;

    public static final int TRACKED = 1;
    public static final int IGNORED = 2;
    /** It lost a penalty once, so none that it gets later stands. */
    public static final int REFUTED = 4;
    public static final int REFUTATION_TOLD = 8;

    private Penalty() {
    }

    public static long of(long at) {
        return (long) Memory.getFloat(at);
    }

    public static int flags(long at) {
        return Memory.getByte(at + Float.BYTES);
    }

    public static void flag(long at, int flag) {
        Memory.putByte(at + Float.BYTES, (byte) (flags(at) | flag));
    }

    static void add(long at, long bytes) {
        Memory.putFloat(at, Memory.getFloat(at) + Math.max(0, bytes));
    }

    static void clear(long at) {
        if (Memory.getFloat(at) > 0) {
            Memory.putFloat(at, 0);
            flag(at, REFUTED);
        }
    }
}
