package jheft.agent.amplify.instrument;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Changes nothing. Notes a class with a method that adds to an int field and stores into an array, as a push does. */
final class Pushes extends MethodVisitor implements Opcodes {
    private final Subject subject;
    private boolean hasSum;
    private boolean stores;
    private String counted;

    Pushes(MethodVisitor next, Subject subject) {
        super(ASM9, next);
        this.subject = subject;
    }

    @Override
    public void visitInsn(int opcode) {
        hasSum = opcode == IADD || hasSum && opcode == DUP_X1;
        stores |= opcode == AASTORE;
        super.visitInsn(opcode);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        counted = opcode == PUTFIELD && hasSum && descriptor.equals("I") ? owner : counted;
        hasSum = false;
        super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitEnd() {
        if (stores && counted != null) {
            subject.code().pushers().add(counted.replace('/', '.'));
        }
        super.visitEnd();
    }
}
