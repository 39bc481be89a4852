package jheft.agent.amplify.instrument;

import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Code;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The JDK's ways to a field without naming it: they report the access, and reflection hides our own fields. */
final class Indirections extends ClassVisitor {
    private static final String REFLECTION = "jdk/internal/reflect/Reflection";
    private static final String OBJECT_FIRST = "(Ljava/lang/Object;";

    private final String owner;

    Indirections(ClassVisitor next, String owner) {
        super(Opcodes.ASM9, next);
        this.owner = owner;
    }

    static boolean concern(String name) {
        return name.equals(REFLECTION) || name.equals("java/lang/reflect/Field") || name.equals("sun/misc/Unsafe")
                || name.equals("java/lang/invoke/DirectMethodHandle")
                || name.equals("java/io/ObjectStreamClass$FieldReflector")
                || name.startsWith("java/lang/invoke/VarHandle") && name.contains("$FieldInstance")
                || name.startsWith("java/util/concurrent/atomic/") && name.contains("FieldUpdater$");
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
        boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
        if (owner.equals(REFLECTION)) {
            return name.equals("filterFields") ? new Hiding(next) : next;
        }
        int how = Code.startsWithAny(name, "set", "put") ? Barrier.WRITTEN : Barrier.READ;
        if (descriptor.startsWith("(Ljava/lang/invoke/VarHandle;Ljava/lang/Object;") && isStatic) {
            return new Reporting(next, 1, how);
        }
        boolean accesses = Code.startsWithAny(name, "get", "set", "put", "compareAndSwap", "checkBase", "accessCheck");
        return accesses && descriptor.startsWith(OBJECT_FIRST) ? new Reporting(next, isStatic ? 0 : 1, how) : next;
    }

    private static final class Hiding extends BarrierCalls {
        private static final String FIELDS = "[Ljava/lang/reflect/Field;";

        Hiding(MethodVisitor next) {
            super(next);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            mv.visitVarInsn(ALOAD, 1);
            call("withoutMarks", FIELDS, FIELDS);
            mv.visitVarInsn(ASTORE, 1);
        }
    }

    private static final class Reporting extends BarrierCalls {
        private final int local;
        private final int how;

        Reporting(MethodVisitor next, int local, int how) {
            super(next);
            this.local = local;
            this.how = how;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            mv.visitVarInsn(ALOAD, local);
            push(how);
            call("accessedIndirectly", OBJECT + "I");
        }
    }
}
