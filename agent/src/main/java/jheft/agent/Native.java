package jheft.agent;

/** The JVMTI library's functions (jvmti-native/src/entry.cpp). Reports are JSON; a problem is text, or empty. */
public final class Native {
    private Native() {
    }

    public static native boolean isTool(String javaCommand, String classPath);

    /** Whether the library was also loaded by -agentpath, and gives classes their marks. */
    public static native boolean isMarking();

    /** Comes before all below. */
    public static native String listen(String path);

    public static native boolean accept();

    public static native int receive(byte[] bytes, int offset, int length);

    public static native int send(byte[] bytes, int offset, int length);

    public static native void hangUp();

    public static native void stopListening();

    /** Comes before all below. Returns the collector's name. */
    public static native String watchHeap(boolean testedJdk);

    public static native String heapReport();

    public static native void reportExhaustionTo(String path, String hello);

    public static native String startLedger(String rules, String mainClass, String mainJar, int jdk);

    public static native void ignoreCurrentThread();

    public static native void sweepLedger();

    public static native String ledgerReport();

    /** Whether a collection really ran. */
    public static native boolean collectFully();

    /** Must pass before any of those below is called. */
    public static native String checkKnob(long maxMemory, long totalMemory);

    public static native long heapFloor();

    public static native boolean holdHeap(long target, int youngPercent, long nanos, double guard, long tripsSeen);

    public static native void releaseHeap();

    public static native void tidyKnob();

    public static native void ownCycle(boolean running);

    public static native void trimNativeHeap();
}
