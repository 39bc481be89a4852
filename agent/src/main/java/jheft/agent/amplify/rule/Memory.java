package jheft.agent.amplify.rule;

import jheft.stubs.Unsafe;

/** Memory outside the heap, so that what is kept about objects does not crowd them. Nothing needs aligning. */
public final class Memory {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Memory() {
    }

    /** Zeros, kept until the JVM ends. */
    public static long reserve(long bytes) {
        long address = UNSAFE.allocateMemory(Math.max(1, bytes));
        UNSAFE.setMemory(address, bytes, (byte) 0);
        return address;
    }

    public static byte getByte(long address) {
        return UNSAFE.getByte(address);
    }

    public static void putByte(long address, byte value) {
        UNSAFE.putByte(address, value);
    }

    public static int getInt(long address) {
        return UNSAFE.getInt(address);
    }

    public static void putInt(long address, int value) {
        UNSAFE.putInt(address, value);
    }

    public static long getLong(long address) {
        return UNSAFE.getLong(address);
    }

    public static void putLong(long address, long value) {
        UNSAFE.putLong(address, value);
    }

    public static float getFloat(long address) {
        return UNSAFE.getFloat(address);
    }

    public static void putFloat(long address, float value) {
        UNSAFE.putFloat(address, value);
    }

    public static double getDouble(long address) {
        return UNSAFE.getDouble(address);
    }

    public static void putDouble(long address, double value) {
        UNSAFE.putDouble(address, value);
    }
}
