package jheft.agent.amplify.instrument;

import java.util.Set;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.rule.Amplifier;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Reports reads, writes and retrievals. */
final class Accesses extends BarrierCalls {
    private static final Set<String> PAYLOADS =
            Set.of("key", "value", "val", "item", "element", "e0", "e1", "k0", "v0");
    /** What a collection does for its own sake is no use of its elements. */
    private static final String[] HOUSEKEEPING =
            {"transfer", "resize", "rehash", "treeify", "untreeify", "split", "sift"};
    private static final String[] ARRAYS_OF_NODES =
            {"java/util/HashMap", "java/util/Hashtable", "java/util/WeakHashMap"};

    private final Subject subject;
    private final boolean isConstructor;
    private final boolean inJdk;
    private final boolean retrieves;
    private final boolean everyAccess;
    private final Flow flow;
    private long localOnTop;

    Accesses(MethodVisitor next, Subject subject, String method, Flow flow) {
        super(next);
        this.subject = subject;
        isConstructor = method.equals("<init>");
        this.flow = flow;
        inJdk = subject.origin() == Origin.JDK;
        retrieves = !inJdk || !Code.startsWithAny(method, HOUSEKEEPING);
        everyAccess = subject.rules().need(Amplifier.EVERY_ACCESS);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        long local = localOnTop;
        localOnTop = 0;
        // Before super() the new object may not be passed on, and construction is no event anyway.
        boolean constructs = opcode == PUTFIELD && isConstructor && owner.equals(subject.name());
        boolean isNode = inJdk && Code.isNode(owner);
        if (opcode == GETSTATIC || opcode == PUTSTATIC || constructs || isNode || name.equals(Barrier.MARK)
                || !subject.hasMark(owner) || opcode == GETFIELD && flow.covers(local)) {
            super.visitFieldInsn(opcode, owner, name, descriptor);
        } else if (everyAccess) {
            flow.mayMark();
            announce(opcode, owner, name, descriptor.charAt(0));
            super.visitFieldInsn(opcode, owner, name, descriptor);
        } else {
            accessThenMark(opcode, owner, name, descriptor);
            flow.marked(opcode == GETFIELD ? local : 0);
        }
        if (opcode == GETFIELD && inJdk && retrieves && descriptor.equals(OBJECT) && PAYLOADS.contains(name)) {
            retrieved();
        }
    }

    /** In this order, a NullPointerException comes from the application's own instruction, with its usual message. */
    private void accessThenMark(int opcode, String owner, String name, String descriptor) {
        boolean wide = isWide(descriptor.charAt(0));
        if (opcode == GETFIELD) {
            emit(DUP);
            mv.visitFieldInsn(opcode, owner, name, descriptor);
            emit(wide ? new int[] {DUP2_X1, POP2} : new int[] {SWAP});
        } else if (wide) {
            emit(DUP2_X1, POP2, DUP_X2, DUP_X2, POP);
            mv.visitFieldInsn(opcode, owner, name, descriptor);
        } else {
            emit(DUP2);
            mv.visitFieldInsn(opcode, owner, name, descriptor);
            emit(POP);
        }
        mv.visitFieldInsn(GETFIELD, owner, Barrier.MARK, "I");
        push(opcode == GETFIELD ? Barrier.READ : Barrier.WRITTEN);
        call("touch", "II");
    }

    private void announce(int opcode, String owner, String name, char type) {
        int member = subject.code().members().add(owner.replace('/', '.') + "." + name);
        if (opcode == GETFIELD) {
            emit(DUP);
            push(member);
            call("reading", OBJECT + "I");
        } else {
            emit(isWide(type) ? new int[] {DUP2_X1, POP2, DUP_X2, DUP_X2, POP, DUP2_X1} : new int[] {DUP2});
            String value = toWord(type);
            push(member);
            call("writing", OBJECT + value + "I");
        }
    }

    @Override
    public void visitInsn(int opcode) {
        localOnTop = 0;
        boolean loads = opcode >= IALOAD && opcode <= SALOAD;
        if ((loads || opcode >= IASTORE && opcode <= SASTORE) && subject.rules().need(Amplifier.ELEMENTS)) {
            if (loads) {
                emit(DUP2);
            } else if (opcode == LASTORE || opcode == DASTORE) {
                emit(DUP2_X2, POP2, DUP2_X2);
            } else {
                emit(DUP_X2, POP, DUP2_X1);
            }
            push(loads ? Barrier.READ : Barrier.WRITTEN);
            call("element", OBJECT + "II");
        }
        super.visitInsn(opcode);
        if (opcode >= IRETURN && opcode <= RETURN || opcode == ATHROW) {
            flow.left();
        }
        if (opcode == AALOAD && retrieves && !(inJdk && Code.startsWithAny(subject.name(), ARRAYS_OF_NODES))) {
            retrieved();
        }
    }

    private void retrieved() {
        flow.mayMark();
        emit(DUP);
        call("retrieved", OBJECT);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        localOnTop = 0;
        flow.mayMark();
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        boolean mayBeNative =
                opcode == INVOKESPECIAL || owner.equals("java/lang/Object") || owner.equals(subject.name());
        if (name.equals("clone") && descriptor.equals("()" + OBJECT) && mayBeNative) {
            emit(DUP);
            call("cloned", OBJECT);
        } else if (name.startsWith("get") && descriptor.endsWith(")" + OBJECT)
                && owner.startsWith("java/util/concurrent/atomic/")) {
            retrieved();
        } else if (!inJdk && name.equals("toArray") && descriptor.endsWith(")[" + OBJECT)) {
            // The array may go to code that is not instrumented, such as CompletableFuture.allOf.
            emit(DUP);
            call("retrievedAll", "[" + OBJECT);
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        localOnTop = 0;
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        localOnTop = opcode == CHECKCAST ? localOnTop : 0;
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        long bit = local < Long.SIZE ? 1L << local : 0;
        localOnTop = opcode == ALOAD ? bit : 0;
        if (opcode == ASTORE) {
            flow.assigned(bit);
        }
        super.visitVarInsn(opcode, local);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        localOnTop = 0;
        jumpTo(label);
        super.visitJumpInsn(opcode, label);
        if (opcode == GOTO) {
            flow.left();
        } else if (opcode == JSR) {
            flow.assigned(-1);
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
        switchTo(otherwise, cases);
        super.visitTableSwitchInsn(min, max, otherwise, cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        switchTo(otherwise, cases);
        super.visitLookupSwitchInsn(otherwise, keys, cases);
    }

    private void switchTo(Label otherwise, Label[] cases) {
        jumpTo(otherwise);
        for (Label each : cases) {
            jumpTo(each);
        }
        flow.left();
    }

    private void jumpTo(Label target) {
        if (flow.loopsOverBarrier(target)) {
            mv.visitFieldInsn(GETSTATIC, BARRIER, "fence", "I");
            emit(POP);
        }
        flow.jumps(target);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
        flow.catchesAt(handler);
        super.visitTryCatchBlock(start, end, handler, type);
    }

    @Override
    public void visitLabel(Label label) {
        localOnTop = 0;
        flow.at(label);
        super.visitLabel(label);
    }

    @Override
    public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
        flow.joins();
        super.visitFrame(type, localCount, locals, stackCount, stack);
    }
}
