package jheft.agent.heap;

import java.util.concurrent.TimeUnit;
import jheft.agent.Native;

/** Heap targets as leases. The native knob applies them in each pause, ends them on time and guards them. */
public final class HeapKnob {
    private static final long ENDLESS_NANOS = Long.MAX_VALUE / 2;
    /** The heap may be resized between the two readings that the self-check compares. */
    private static final int CHECK_ATTEMPTS = 3;

    private final String problem;
    private boolean endless;
    private boolean closed;
    private boolean cycleWanted;
    private boolean trimWanted;

    public HeapKnob(String collector, String nativeProblem) {
        problem = nativeProblem != null ? nativeProblem : check(collector);
    }

    /** G1's sizing changes between releases, so its flags are written only where the tests cover it. */
    public static boolean isTestedJdk() {
        int jdk = Runtime.version().feature();
        String vm = System.getProperty("java.vm.name", "");
        return (jdk == 17 || jdk == 21 || jdk == 25) && vm.endsWith("64-Bit Server VM")
                && "release".equals(System.getProperty("jdk.debug"));
    }

    private static String check(String collector) {
        if (!isTestedJdk()) {
            return "heap sizing is tested on HotSpot 17, 21 and 25, and this is " + System.getProperty("java.vm.name")
                    + " " + Runtime.version() + "; use one of those";
        }
        if (!collector.equals("G1")) {
            return "heap sizing needs G1, and this JVM runs " + collector + "; start it with -XX:+UseG1GC";
        }
        String mismatch = null;
        for (int attempt = 0; attempt < CHECK_ATTEMPTS; attempt++) {
            mismatch = Native.checkKnob(Runtime.getRuntime().maxMemory(), Runtime.getRuntime().totalMemory());
            if ("".equals(mismatch)) {
                return null;
            }
        }
        return "the self-check failed (" + mismatch + "); use a stock OpenJDK build";
    }

    /** Why the heap can only be observed, or null. */
    public String problem() {
        return problem;
    }

    /** The size that the JVM's own options ask to keep. */
    public long floor() {
        return problem == null ? Native.heapFloor() : 0;
    }

    /** A lease of 0 ms never ends, and outlasts the controller. */
    public synchronized boolean hold(long target, int youngPercent, long leaseMillis, double guard, long tripsSeen) {
        if (target <= 0 || leaseMillis < 0 || !(guard > 0)) {
            throw new IllegalArgumentException("a lease needs a target, a length and a guard above zero");
        }
        endless = leaseMillis == 0;
        long nanos = endless ? ENDLESS_NANOS : Math.min(ENDLESS_NANOS, TimeUnit.MILLISECONDS.toNanos(leaseMillis));
        return isUsable() && Native.holdHeap(target, youngPercent, nanos, guard, tripsSeen);
    }

    /** Asks for a marking cycle, which is when G1 resizes. */
    public synchronized boolean requestCycle() {
        cycleWanted = isUsable();
        notifyAll();
        return cycleWanted;
    }

    public synchronized boolean requestTrim() {
        trimWanted = isUsable();
        notifyAll();
        return trimWanted;
    }

    public synchronized void controllerLeft() {
        if (problem == null && !endless) {
            Native.releaseHeap();
        }
    }

    public synchronized void close() {
        closed = true;
        endless = false;
        controllerLeft();
    }

    /** Waits for requests for a while, and carries them out. */
    public void serveRequests(long waitMillis) throws InterruptedException {
        boolean cycle;
        boolean trim;
        synchronized (this) {
            if (!cycleWanted && !trimWanted) {
                wait(waitMillis);
            }
            cycle = cycleWanted && !closed;
            trim = trimWanted && !closed;
            cycleWanted = false;
            trimWanted = false;
        }
        if (cycle) {
            runCycle();
        }
        if (trim) {
            Native.trimNativeHeap();
        }
        if (problem == null) {
            Native.tidyKnob();
        }
    }

    private static void runCycle() {
        Native.ownCycle(true);
        try {
            System.gc();
        } finally {
            Native.ownCycle(false);
        }
    }

    private boolean isUsable() {
        return problem == null && !closed;
    }
}
