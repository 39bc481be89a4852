package jheft.stubs;

/** jdk.internal.misc.Unsafe. */
public final class Unsafe {
    private Unsafe() {
    }

    public static native Unsafe getUnsafe();

    public native long allocateMemory(long bytes);

    public native void setMemory(long address, long bytes, byte value);

    public native long objectFieldOffset(Class<?> type, String name);

    public native int arrayIndexScale(Class<?> arrayType);

    public native Object getReference(Object object, long offset);

    public native void putInt(Object object, long offset, int value);

    public native boolean compareAndSetInt(Object object, long offset, int expected, int value);

    public native boolean compareAndSetReference(Object object, long offset, Object expected, Object value);

    public native byte getByte(Object object, long offset);

    public native short getShort(Object object, long offset);

    public native int getInt(Object object, long offset);

    public native long getLong(Object object, long offset);

    public native byte getByte(long address);

    public native void putByte(long address, byte value);

    public native int getInt(long address);

    public native void putInt(long address, int value);

    public native long getLong(long address);

    public native void putLong(long address, long value);

    public native float getFloat(long address);

    public native void putFloat(long address, float value);

    public native double getDouble(long address);

    public native void putDouble(long address, double value);
}
