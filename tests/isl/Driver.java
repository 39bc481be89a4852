import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.rule.Facts;
import jheft.agent.amplify.rule.Fill;
import jheft.agent.amplify.rule.Memory;
import jheft.agent.amplify.rule.Penalty;

/** Raises events in compiled amplifiers in the exact order that standard input gives, which no real program can. */
public final class Driver implements Facts, Fill {
    private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    private static final int MARGIN = 16;

    private final Amplifier amplifier;
    private final int end;
    private final Map<String, Long> facts = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<String, Long> partitions = new HashMap<>();
    private final Map<String, Long> objects = new HashMap<>();

    private Driver(String className) throws ReflectiveOperationException {
        amplifier = (Amplifier) Class.forName(className).getConstructor().newInstance();
        end = amplifier.install(this, MARGIN);
        OUT.println("loaded");
    }

    public static void main(String[] arguments) throws Exception {
        Driver driver = null;
        for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
            String[] words = line.split(" ");
            if (words[0].equals("load")) {
                driver = new Driver(words[1]);
            } else {
                driver.obey(words);
            }
        }
        OUT.flush();
    }

    private void obey(String[] words) {
        switch (words[0]) {
            case "shape" -> describe(amplifier.shape());
            case "fact" -> facts.put(words[1], Long.valueOf(words[2]));
            case "name" -> names.put(Integer.valueOf(words[1]), words[2]);
            case "new" -> create(words[1], words.length > 2 ? words[2] : "");
            // The first instance field, which is a long in the programs that are asked.
            case "out" -> OUT.println(Memory.getLong(amplifier.penaltyOf(objects.get(words[1])) + Penalty.BYTES));
            case "penalty" -> {
                long at = amplifier.penaltyOf(objects.get(words[1]));
                OUT.println(Penalty.of(at) + ((Penalty.flags(at) & Penalty.REFUTED) == 0 ? "" : " refuted"));
            }
            default -> raise(words[0], objects.get(words[1]),
                    Arrays.stream(words).skip(2).mapToLong(Long::parseLong).toArray());
        }
    }

    private static void describe(Amplifier.Shape shape) {
        OUT.println(shape.name());
        OUT.println(shape.needs() + " " + shape.stateBytes() + " " + shape.partition() + " " + shape.sharedBytes());
        Arrays.stream(shape.contexts()).forEach(OUT::println);
    }

    private void create(String object, String partition) {
        long o = Memory.reserve(end + MARGIN);
        objects.put(object, o);
        if (amplifier.shape().partition() != Amplifier.Partition.ALL) {
            amplifier.join(o, partitions.computeIfAbsent(partition,
                    key -> Memory.reserve(amplifier.shape().sharedBytes())));
        }
        amplifier.initialise(o);
    }

    private void raise(String event, long o, long[] values) {
        switch (event) {
            case "alloc" -> amplifier.onAllocation(o);
            case "read" -> amplifier.onRead(o, (int) values[0], values[1], values[2]);
            case "write" -> amplifier.onWrite(o, (int) values[0], values[1], values[2]);
            case "call" -> amplifier.onCall(o, (int) values[0], values[1]);
            case "reached" -> amplifier.onReached(o);
            case "scan" -> amplifier.onReachedOnce(o);
            default -> throw new IllegalArgumentException(event);
        }
        for (int index = 0; index < MARGIN; index++) {
            if (Memory.getByte(o + index) != 0 || Memory.getByte(o + end + index) != 0) {
                throw new IllegalStateException(amplifier.shape().name() + " wrote outside its state");
            }
        }
    }

    @Override
    public long sizeOf(long o) {
        return facts.get("sizeOf");
    }

    @Override
    public long age(long o) {
        return facts.get("age");
    }

    @Override
    public long reads(long o) {
        return facts.get("reads");
    }

    @Override
    public long writes(long o) {
        return facts.get("writes");
    }

    @Override
    public String nameOf(int member) {
        return names.get(member);
    }

    @Override
    public Fill fill() {
        return this;
    }

    @Override
    public boolean isContainer() {
        return facts.containsKey("capacity");
    }

    @Override
    public long capacity() {
        return facts.get("capacity");
    }

    @Override
    public long size() {
        return facts.get("size");
    }

    @Override
    public long retrieved() {
        return facts.get("retrieved");
    }

    @Override
    public long spareBytes() {
        return facts.get("spareBytes");
    }
}
