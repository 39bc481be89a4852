package jheft.agent.amplify.instrument;

import java.util.HashSet;
import java.util.Set;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.rule.Amplifier;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Instruments one class. Only the bodies of its methods change. */
final class Rewriter extends ClassVisitor {
    private final Subject subject;
    private final Set<String> tooLarge;
    private final Set<String> tangled;
    private final Set<String> unseen = new HashSet<>();
    private int version;

    private Rewriter(ClassWriter writer, Subject subject, Set<String> tooLarge, Set<String> tangled) {
        super(Opcodes.ASM9, writer);
        this.subject = subject;
        this.tooLarge = tooLarge;
        this.tangled = tangled;
    }

    static byte[] rewrite(byte[] classFile, Subject subject) {
        ClassReader reader = new ClassReader(classFile);
        Set<String> tooLarge = new HashSet<>();
        Set<String> tangled = new HashSet<>();
        while (true) {
            int knownTangled = tangled.size();
            ClassWriter writer = new ClassWriter(reader, 0);
            Rewriter rewriter = new Rewriter(writer, subject, tooLarge, tangled);
            boolean isIndirection = Indirections.concern(subject.name());
            reader.accept(isIndirection ? new Indirections(writer, subject.name()) : rewriter, 0);
            if (tangled.size() > knownTangled) {
                continue;
            }
            try {
                byte[] rewritten = writer.toByteArray();
                for (String owner : rewriter.unseen) {
                    subject.code().unseen().add(owner.replace('/', '.'));
                }
                return rewritten;
            } catch (MethodTooLargeException refused) {
                if (!tooLarge.add(refused.getMethodName() + refused.getDescriptor())) {
                    throw refused;
                }
                subject.code().skipped().add(subject.name().replace('/', '.') + "." + refused.getMethodName()
                        + " (it would pass 64 KB)");
            }
        }
    }

    @Override
    public void visit(int classVersion, int access, String name, String signature, String parent, String[] faces) {
        version = classVersion & 0xffff;
        super.visit(classVersion, access, name, signature, parent, faces);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor visitor = super.visitMethod(access, name, descriptor, signature, thrown);
        if (!tooLarge.isEmpty() && tooLarge.contains(name + descriptor)) {
            return new Listing(visitor);
        }
        visitor = new Accesses(visitor, subject, name, new Flow(name + descriptor, version >= Opcodes.V1_7, tangled));
        if (!subject.origin().isApplication()) {
            return visitor;
        }
        boolean canNameClass = version >= Opcodes.V1_5 || (access & Opcodes.ACC_STATIC) == 0;
        if (subject.rules().need(Amplifier.CALLS) && !name.startsWith("<") && canNameClass) {
            String method = subject.name().replace('/', '.') + "." + name;
            if (subject.rules().watchCallsOf(method)) {
                int member = subject.code().members().add(method);
                visitor = new Returns(visitor, subject.name(), access, descriptor, member);
            }
        }
        visitor = new Allocations(visitor, subject, name);
        return subject.origin() == Origin.OWN && !name.startsWith("<") ? new Pushes(visitor, subject) : visitor;
    }

    /** Leaves a method as it is, and lists the classes whose objects or arrays it may use unseen. */
    private final class Listing extends MethodVisitor {
        Listing(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD
                    || opcode == Opcodes.GETSTATIC && descriptor.startsWith("[")) {
                unseen.add(owner);
            }
            super.visitFieldInsn(opcode, owner, name, descriptor);
        }
    }
}
