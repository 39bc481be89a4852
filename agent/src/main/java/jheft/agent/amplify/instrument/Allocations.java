package jheft.agent.amplify.instrument;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.rule.Amplifier;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Gives new objects their site, and counts the program's work: the places where its memory could grow. */
final class Allocations extends BarrierCalls {
    private static final String[] GROWING = {
        "add", "put", "offer", "push", "append", "insert", "compute", "merge", "submit", "schedule", "execute",
    };
    private static final String[] MAKING = {
        "valueOf", "toString", "format", "repeat", "substring", "concat", "join", "copyOf", "clone", "getBytes",
        "toCharArray", "toByteArray", "allocate", "random", "now",
    };

    private final Subject subject;
    private final String method;
    /** The classes of objects that await their constructor; null where the stack may hold no copy afterwards. */
    private final List<String> unconstructed = new ArrayList<>();
    private final Map<Label, Integer> callsBefore = new IdentityHashMap<>();
    private String justAllocated;
    private int calls;
    private int line;
    private boolean countedOnLine;

    Allocations(MethodVisitor next, Subject subject, String method) {
        super(next);
        this.subject = subject;
        this.method = method;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        super.visitTypeInsn(opcode, type);
        justAllocated = opcode == NEW ? type : null;
        if (opcode == NEW) {
            unconstructed.add(null);
        } else if (opcode == ANEWARRAY) {
            made(null);
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == DUP && justAllocated != null) {
            unconstructed.set(unconstructed.size() - 1, justAllocated);
        } else if (opcode >= POP && opcode <= SWAP && opcode != DUP) {
            loseTrack();
        }
        justAllocated = null;
        super.visitInsn(opcode);
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        justAllocated = null;
        if (opcode == ASTORE) {
            loseTrack();
        }
        super.visitVarInsn(opcode, local);
    }

    /** Only the usual NEW, DUP, arguments, constructor is sure to leave the object on the stack. */
    private void loseTrack() {
        for (int i = 0; i < unconstructed.size(); i++) {
            unconstructed.set(i, null);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        justAllocated = null;
        super.visitIntInsn(opcode, operand);
        if (opcode == NEWARRAY) {
            made(null);
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        justAllocated = null;
        super.visitLdcInsn(value);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        justAllocated = null;
        super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        super.visitMultiANewArrayInsn(descriptor, dimensions);
        made(null);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        justAllocated = null;
        calls++;
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (name.equals("<init>")) {
            if (!unconstructed.isEmpty() && owner.equals(unconstructed.remove(unconstructed.size() - 1))) {
                made(owner);
            }
        } else if (owner.startsWith("java/") || owner.startsWith("[")) {
            if (returnsObject(descriptor) && Code.startsWithAny(name, MAKING)) {
                made(null);
            } else if (Code.startsWithAny(name, GROWING)) {
                countOnce();
            }
        }
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        justAllocated = null;
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        if (returnsObject(descriptor) && bootstrap.getOwner().startsWith("java/lang/invoke/")) {
            made(null);
        }
    }

    private static boolean returnsObject(String descriptor) {
        char result = descriptor.charAt(descriptor.lastIndexOf(')') + 1);
        return result == 'L' || result == '[';
    }

    /** The object is on the stack. {@code type} is its class, if it comes straight from its constructor. */
    private void made(String type) {
        emit(DUP);
        push(subject.code().sites().add(new Code.Site(subject.name(), method, line, subject.location())));
        if (subject.rules().need(Amplifier.BIRTH)) {
            call("born", OBJECT + "I");
        } else if (type != null && subject.hasMark(type)) {
            mv.visitFieldInsn(PUTFIELD, type, Barrier.MARK, "I");
        } else {
            call("made", OBJECT + "I");
        }
        countOnce();
    }

    private void countOnce() {
        if (!countedOnLine) {
            countedOnLine = true;
            count();
        }
    }

    private void count() {
        if (subject.origin() == Origin.OWN) {
            push(subject.code().newPlace());
            call("step", "I");
        } else {
            call("work", "");
        }
    }

    @Override
    public void visitLineNumber(int number, Label start) {
        line = number;
        super.visitLineNumber(number, start);
    }

    @Override
    public void visitLabel(Label label) {
        justAllocated = null;
        countedOnLine = false;
        callsBefore.put(label, calls);
        super.visitLabel(label);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        justAllocated = null;
        Integer callsBeforeLoop = callsBefore.get(target);
        if (callsBeforeLoop != null) {
            loseTrack();
            // A test's loop may leave all its allocation to a library.
            if (callsBeforeLoop < calls && subject.origin() == Origin.OWN) {
                countOnce();
            }
        }
        super.visitJumpInsn(opcode, target);
    }
}
