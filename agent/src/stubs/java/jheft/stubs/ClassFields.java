package jheft.stubs;

/** java.lang.Class, with the fields that jvmti-native/src/marking.cpp adds. */
public final class ClassFields {
    public int jheftMarkOffset;
    public int jheftLayout;

    private ClassFields() {
    }
}
