package jheft.agent.amplify.instrument;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Reports what a method returns. */
final class Returns extends BarrierCalls {
    private final Type owner;
    private final boolean isStatic;
    private final int member;
    private final char result;
    private int locals;
    /** Optimisers may reuse or drop the first local. */
    private boolean lostThis;

    Returns(MethodVisitor next, String owner, int access, String descriptor, int member) {
        super(next);
        this.owner = Type.getObjectType(owner);
        this.member = member;
        isStatic = (access & ACC_STATIC) != 0;
        result = Type.getReturnType(descriptor).getDescriptor().charAt(0);
        locals = 1 + Type.getArgumentCount(descriptor);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= IRETURN && opcode <= RETURN && (isStatic || !lostThis)) {
            emit(opcode == RETURN ? ICONST_0 : isWide(result) ? DUP2 : DUP);
            String word = toWord(result);
            if (isStatic) {
                mv.visitLdcInsn(owner);
            } else {
                mv.visitVarInsn(ALOAD, 0);
            }
            push(member);
            call("returned", word + OBJECT + "I");
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        lostThis |= local == 0 && opcode >= ISTORE && opcode <= ASTORE;
        super.visitVarInsn(opcode, local);
    }

    @Override
    public void visitFrame(int type, int localCount, Object[] types, int stackCount, Object[] stack) {
        int added = type == F_APPEND ? localCount : type == F_CHOP ? -localCount : 0;
        locals = type == F_FULL ? localCount : locals + added;
        lostThis |= locals <= 0 || type == F_FULL && !(types[0] instanceof String);
        super.visitFrame(type, localCount, types, stackCount, stack);
    }
}
