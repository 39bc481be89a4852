package jheft.agent.ledger;

import jheft.agent.Native;

/** The native feature ledger, or the reason why there is none. */
public final class Ledger {
    /** A thread inside native code can make the JVM skip a collection. */
    private static final int COLLECTION_ATTEMPTS = 20;

    private final boolean running;
    private final String problem;

    private Ledger(boolean running, String problem) {
        this.running = running;
        this.problem = problem;
    }

    public static Ledger unavailable(String problem) {
        return new Ledger(false, problem);
    }

    public static Ledger unwanted() {
        return new Ledger(false, null);
    }

    public static Ledger start(String rules, String mainClass, String mainJar) {
        String refusal = Native.startLedger(rules, mainClass, mainJar, Runtime.version().feature());
        if (refusal == null) {
            return unavailable("the agent ran out of memory as it started");
        }
        return refusal.isEmpty() ? new Ledger(true, null) : unavailable(refusal);
    }

    public String problem() {
        return problem;
    }

    public void sweep() {
        if (running) {
            Native.sweepLedger();
        }
    }

    /** Collects, so that all that the ledger still follows is really live. Returns whether that worked. */
    public boolean collect() {
        for (int attempt = 0; running && attempt < COLLECTION_ATTEMPTS; attempt++) {
            if (Native.collectFully()) {
                return true;
            }
            Thread.yield();
        }
        return false;
    }

    /** Null if there is no ledger. */
    public String report() {
        sweep();
        return running ? Native.ledgerReport() : null;
    }
}
