package jheft.agent.amplify.instrument;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Adds calls to the barrier. What is added never branches and uses no local, so a method's stack map stays valid and
 * no class is loaded to recompute it.
 */
abstract class BarrierCalls extends MethodVisitor implements Opcodes {
    static final String OBJECT = "Ljava/lang/Object;";
    static final String BARRIER = "java/lang/JheftBarrier";
    private static final int MOST_ADDED_STACK = 6;

    BarrierCalls(MethodVisitor next) {
        super(ASM9, next);
    }

    final void call(String method, String parameters) {
        call(method, parameters, "V");
    }

    final void call(String method, String parameters, String result) {
        mv.visitMethodInsn(INVOKESTATIC, BARRIER, method, "(" + parameters + ")" + result, false);
    }

    final void emit(int... opcodes) {
        for (int opcode : opcodes) {
            mv.visitInsn(opcode);
        }
    }

    final void push(int value) {
        if (value <= 5) {
            mv.visitInsn(ICONST_0 + value);
        } else if (value <= Short.MAX_VALUE) {
            mv.visitIntInsn(SIPUSH, value);
        } else {
            mv.visitLdcInsn(value);
        }
    }

    static boolean isWide(char descriptor) {
        return descriptor == 'J' || descriptor == 'D';
    }

    /** Turns a primitive on the stack into its bits. Returns the descriptor of what is then there. */
    final String toWord(char descriptor) {
        if (descriptor == 'L' || descriptor == '[') {
            return OBJECT;
        }
        if (descriptor == 'D') {
            mv.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
        } else if (descriptor == 'F') {
            mv.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
        }
        if (!isWide(descriptor)) {
            emit(I2L);
        }
        return "J";
    }

    @Override
    public final void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(Math.min(0xffff, maxStack + MOST_ADDED_STACK), maxLocals);
    }
}
