package jheft.agent.amplify.track;

import jheft.stubs.Unsafe;

/** Where an array's elements start. The method that says so returns an int on some JDKs and a long on others. */
final class ArrayBase {
    private ArrayBase() {
    }

    static long of(Class<?> arrayType) {
        try {
            Object base = Unsafe.class.getMethod("arrayBaseOffset", Class.class).invoke(Unsafe.getUnsafe(), arrayType);
            return ((Number) base).longValue();
        } catch (ReflectiveOperationException changed) {
            throw new IllegalStateException(changed);
        }
    }
}
