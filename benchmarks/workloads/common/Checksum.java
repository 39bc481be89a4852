package workloads.common;

/** An order-sensitive 64-bit hash of results. Not thread-safe. */
public final class Checksum {
    private long value = 1;

    public Checksum add(long number) {
        value = Long.rotateLeft((value ^ number) * 0x9e3779b97f4a7c15L, 29) + 1;
        return this;
    }

    public Checksum add(String text) {
        return add(text.length()).add(text.hashCode());
    }

    public long value() {
        return value;
    }
}
