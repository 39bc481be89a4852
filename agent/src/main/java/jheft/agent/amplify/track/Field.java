package jheft.agent.amplify.track;

import java.util.ArrayList;
import java.util.List;
import jheft.agent.amplify.Vm;
import jheft.stubs.Unsafe;

/** A field as JVMTI lists it. Reflection would load its type, and so run the application's class loader. */
public record Field(String name, String descriptor, long id) {
    /** Null until the class is linked. */
    static List<Field> declaredBy(Class<?> type, boolean statics) {
        long[] ids = Vm.fieldsOf(type, statics);
        if (ids == null) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        for (long id : ids) {
            String text = Vm.describeField(type, id);
            int dot = text.indexOf('.');
            fields.add(new Field(text.substring(0, dot), text.substring(dot + 1), id));
        }
        return fields;
    }

    boolean isReference() {
        return descriptor.length() > 1;
    }

    /** Offsets are found by name, so where an obfuscator gave two fields one name, neither can be read safely. */
    long offsetIn(Class<?> type, List<Field> declared) {
        for (Field other : declared) {
            if (other != this && other.name.equals(name)) {
                return -1;
            }
        }
        return Unsafe.getUnsafe().objectFieldOffset(type, name);
    }
}
