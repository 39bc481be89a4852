package jheft.agent.amplify.track;

import java.lang.reflect.Array;
import jheft.stubs.Unsafe;

/** Values as ISL's Words. The application's own hashCode is never called, as it could do anything. */
final class Words {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int MOST_OBJECTS = 512;
    private static final int MOST_BYTES = 4096;
    private static final int DEEPEST = 8;

    private final Layouts layouts;
    private int objectsLeft;

    Words(Layouts layouts) {
        this.layouts = layouts;
    }

    /** {@code member} ends with the field's name. */
    static long ofField(Object object, Layout layout, String member) {
        for (Layout.Slot slot : layout.slots) {
            int start = member.length() - slot.name().length();
            if (member.endsWith(slot.name()) && start > 0 && member.charAt(start - 1) == '.') {
                return of(object, slot);
            }
        }
        return 0;
    }

    private static long of(Object object, Layout.Slot slot) {
        return switch (slot.type()) {
            case 'Z', 'B' -> UNSAFE.getByte(object, slot.offset());
            case 'S' -> UNSAFE.getShort(object, slot.offset());
            case 'C' -> UNSAFE.getShort(object, slot.offset()) & 0xffff;
            case 'I', 'F' -> UNSAFE.getInt(object, slot.offset());
            case 'J', 'D' -> UNSAFE.getLong(object, slot.offset());
            default -> System.identityHashCode(UNSAFE.getReference(object, slot.offset()));
        };
    }

    /** Equal for objects with equal contents. What lies beyond the limits counts by its identity. */
    long fingerprint(Object object) {
        objectsLeft = MOST_OBJECTS;
        return fingerprint(object, 0);
    }

    private long fingerprint(Object object, int depth) {
        if (object == null) {
            return 0;
        }
        Layout layout = layouts.ofObject(object);
        if (depth > DEEPEST || --objectsLeft < 0 || layout.hasRemote) {
            return System.identityHashCode(object);
        }
        long hash = layout.id;
        if (object instanceof Object[] elements) {
            for (Object element : elements) {
                hash = mix(hash, fingerprint(element, depth + 1));
            }
        } else if (layout.kind == Layout.Kind.PRIMITIVES) {
            long bytes = (long) Array.getLength(object) * layout.elementBytes;
            for (long at = 0; at < bytes; at += 1 + bytes / MOST_BYTES) {
                hash = mix(hash, UNSAFE.getByte(object, layout.firstElement + at));
            }
        }
        for (Layout.Slot slot : layout.slots) {
            if (slot.edge() != null) {
                hash = mix(hash, fingerprint(UNSAFE.getReference(object, slot.offset()), depth + 1));
            } else if (layout.kind != Layout.Kind.STRING) { // whose other fields are caches
                hash = mix(hash, of(object, slot));
            }
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, 23) ^ value) * 0x9e3779b97f4a7c15L + 1;
    }
}
