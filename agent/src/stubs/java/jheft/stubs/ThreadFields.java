package jheft.stubs;

/** java.lang.Thread, with the field that jvmti-native/src/marking.cpp adds. */
public final class ThreadFields {
    public int jheftWork;

    private ThreadFields() {
    }
}
