package jheft.agent.boot;

import java.util.List;
import jheft.agent.Json;
import jheft.agent.Native;
import jheft.agent.channel.Service;
import jheft.agent.heap.HeapKnob;
import jheft.agent.ledger.Ledger;

/** All that a controller can ask. The other side is controller/jheft/jvm/messages.py. */
final class Agent implements Service {
    static final int PROTOCOL = 1;

    private final Program program;
    private final String collector;
    private final boolean nativeLoaded;
    private final Ledger ledger;
    private final HeapKnob knob;
    private final long startedNanos = System.nanoTime();
    private boolean greeted;

    Agent(Program program, String collector, boolean nativeLoaded, Ledger ledger, HeapKnob knob) {
        this.program = program;
        this.collector = collector;
        this.nativeLoaded = nativeLoaded;
        this.ledger = ledger;
        this.knob = knob;
    }

    @Override
    public Object call(String method, List<Object> arguments) {
        if (method.equals("hello")) {
            greeted = number(arguments, 0).intValue() == PROTOCOL;
            return hello();
        }
        if (!greeted) {
            throw new IllegalStateException("say hello with protocol " + PROTOCOL + " first");
        }
        switch (method) {
            case "snapshot":
                return snapshot((Boolean) arguments.get(0));
            case "holdHeap":
                return knob.hold(number(arguments, 0).longValue(), number(arguments, 1).intValue(),
                        number(arguments, 2).longValue(), number(arguments, 3).doubleValue(),
                        number(arguments, 4).longValue());
            case "requestCycle":
                return knob.requestCycle();
            case "requestTrim":
                return knob.requestTrim();
            default:
                throw new IllegalArgumentException("the agent has no method " + method);
        }
    }

    @Override
    public void disconnected() {
        greeted = false;
        knob.controllerLeft();
    }

    /** Returns what the controller would have asked last. That is left in a file, so exit waits for nobody. */
    String close() {
        knob.close();
        String before = snapshot(false);
        String memory = ProcessMemory.report();
        boolean collected = ledger.collect();
        return new Json().raw("hello", hello()).raw("snapshot", before).raw("memory", memory)
                .raw("ledger", ledger.report()).flag("collected", collected).toString();
    }

    String hello() {
        return new Json()
                .number("protocol", PROTOCOL)
                .text("main", program.name())
                .text("cwd", System.getProperty("user.dir"))
                .text("jdk", System.getProperty("java.version"))
                .text("collector", collector)
                .number("started_nanos", startedNanos)
                .number("max_heap_bytes", Runtime.getRuntime().maxMemory())
                .number("floor_bytes", knob.floor())
                .text("knob_problem", knob.problem())
                .text("ledger_problem", ledger.problem())
                .toString();
    }

    private String snapshot(boolean withLedger) {
        Runtime runtime = Runtime.getRuntime();
        long committed = runtime.totalMemory();
        return new Json()
                .number("nanos", System.nanoTime())
                .number("committed_bytes", committed)
                .number("used_bytes", Math.max(0, committed - runtime.freeMemory()))
                .raw("gc", nativeLoaded ? Native.heapReport() : null)
                .raw("ledger", withLedger ? ledger.report() : null)
                .toString();
    }

    private static Number number(List<Object> arguments, int index) {
        return (Number) arguments.get(index);
    }
}
