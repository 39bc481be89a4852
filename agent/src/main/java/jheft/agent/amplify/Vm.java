package jheft.agent.amplify;

/** The library's functions for amplifiers (jvmti-native/src/amplify_entry.cpp). None runs the application's code. */
public final class Vm {
    private Vm() {
    }

    /** Comes before all others. */
    static native void start(String featureRules, String mainClass, String mainJar);

    static native void defineInJavaBase(byte[] classFile);

    public static native boolean isJdk(String internalName);

    public static native boolean hasMark(String internalName);

    /** Its code source's protocol, a colon and its path. */
    public static native String locationOf(Class<?> type);

    /** Empty for unmapped code. */
    public static native String featureOf(String className, String method, String location);

    /** Ids of the fields that the class itself declares; null until it is linked. */
    public static native long[] fieldsOf(Class<?> type, boolean statics);

    /** Its name, a dot and its descriptor. */
    public static native String describeField(Class<?> type, long field);

    public static native Object staticValue(Class<?> type, long field);

    /** What stacks and native code hold. Last comes a long[] with a method and a slot for each; 0 is no method. */
    public static native Object[] roots();

    /** A method and a position in it for each frame, outermost first. */
    public static native long[] currentStack();

    public static native Class<?> classOfMethod(long method);

    public static native String nameOfMethod(long method);

    public static native void collect();

    /** Returns once more than so many scans have ended, or the time is up. */
    public static native void awaitAfter(long scans, long millis);

    public static native void scansEnded(long scans);
}
