package jheft.agent.amplify.rule;

/**
 * What a compiled ISL program extends (controller/jheft/amplify/isl). An object {@code o} is the address of its record.
 * Handlers never run side by side.
 */
public abstract class Amplifier {
    /** Objects are tracked from {@code new}, not from the first scan that reaches them. */
    public static final int BIRTH = 1;
    /** Access handlers run at each access. Otherwise each runs once, as a scan reaches an object that was accessed. */
    public static final int EVERY_ACCESS = 2;
    /** Loads and stores of array elements are accesses too. */
    public static final int ELEMENTS = 4;
    public static final int CALLS = 8;
    /** {@link #retrieved} is asked for. */
    public static final int RETRIEVALS = 16;
    public static final int EACH_REFERENCE = 32;

    /** Who shares a history. */
    public enum Partition { ALL, TYPE, CONTEXT }

    private final Shape shape;
    private Facts facts;
    private int offset;

    /** {@code stateBytes} are kept for each object and {@code sharedBytes} for each partition; both start as zeros. */
    public record Shape(String name, int needs, int stateBytes, Partition partition, int sharedBytes,
            Context... contexts) {
    }

    protected Amplifier(Shape shape) {
        this.shape = shape;
    }

    public final Shape shape() {
        return shape;
    }

    /** Gives this amplifier its place in every record. Returns where the next may start. */
    public final int install(Facts source, int at) {
        facts = source;
        offset = at;
        return at + Penalty.BYTES + shape.stateBytes() + (shape.partition() == Partition.ALL ? 0 : Long.BYTES);
    }

    /** The address of the object's {@link Penalty}. */
    public final long penaltyOf(long o) {
        return o + offset;
    }

    public final void join(long o, long partition) {
        Memory.putLong(state(o) + shape.stateBytes(), partition);
    }

    /** Sets the instance fields. */
    public void initialise(long o) {
    }

    public void onAllocation(long o) {
    }

    public void onRead(long o, int field, long before, long after) {
    }

    public void onWrite(long o, int field, long before, long after) {
    }

    public void onCall(long o, int method, long result) {
    }

    public void onReached(long o) {
    }

    public void onReachedOnce(long o) {
    }

    protected final long state(long o) {
        return o + offset + Penalty.BYTES;
    }

    /** Only with a partition by type or context. */
    protected final long shared(long o) {
        return Memory.getLong(state(o) + shape.stateBytes());
    }

    protected final void amplify(long o, long bytes) {
        Penalty.add(penaltyOf(o), bytes);
    }

    protected final void deamplify(long o) {
        Penalty.clear(penaltyOf(o));
    }

    protected final long penalty(long o) {
        return Penalty.of(penaltyOf(o));
    }

    /** Bytes of the object itself; for a string with its characters, and in a scan for a container with its insides. */
    protected final long sizeOf(long o) {
        return facts.sizeOf(o);
    }

    /** How many scans reached it before this one. */
    protected final long age(long o) {
        return facts.age(o);
    }

    /** Needs {@link #EVERY_ACCESS}, as does {@link #writes}. */
    protected final long reads(long o) {
        return facts.reads(o);
    }

    protected final long writes(long o) {
        return facts.writes(o);
    }

    /** The name of a field or method, as in {@code com.shop.Order.total}; {@code []} for an array element. */
    protected final String nameOf(int member) {
        return facts.nameOf(member);
    }

    /** This and all below are known only in {@link #onReachedOnce}. */
    protected final boolean isContainer() {
        return facts.fill().isContainer();
    }

    protected final long capacity() {
        return facts.fill().capacity();
    }

    protected final long size() {
        return facts.fill().size();
    }

    /** How many of its elements were ever taken out of it, or of another container. */
    protected final long retrieved() {
        return facts.fill().retrieved();
    }

    /** Bytes of unfilled capacity; all of its bytes if it is empty. */
    protected final long spareBytes() {
        return facts.fill().spareBytes();
    }
}
