package jheft.agent.amplify.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Rules;
import jheft.agent.amplify.Vm;
import org.objectweb.asm.ClassReader;

/** Chooses the classes to instrument. They have their marks already, from the native library. */
public final class Transformer implements ClassFileTransformer {
    private final Code code;
    private final Rules rules;

    public Transformer(Code code, Rules rules) {
        this.code = code;
        this.rules = rules;
    }

    /** {@code sample} is any class file. */
    public void install(Instrumentation instrumentation, byte[] sample) throws UnmodifiableClassException {
        // A JDK class that the rewriter needs must not first be loaded through the rewriter.
        Rewriter.rewrite(sample, new Subject("sample", Origin.LIBRARY, "", code, rules));
        instrumentation.addTransformer(this, true);
        List<Class<?>> early = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            String name = type.getName().replace('.', '/');
            if (instrumentation.isModifiableClass(type) && isWanted(name, code.originOf(name, ""))) {
                early.add(type);
            }
        }
        instrumentation.retransformClasses(early.toArray(new Class<?>[0]));
    }

    private static boolean isWanted(String name, Origin origin) {
        return origin == Origin.JDK ? Vm.hasMark(name) || Indirections.concern(name) : origin.isApplication();
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
            ProtectionDomain domain, byte[] classFile) {
        String known = name != null ? name : new ClassReader(classFile).getClassName();
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL url = source == null ? null : source.getLocation();
        String location = url == null ? ":" : url.getProtocol() + ":" + url.getPath();
        Origin origin = code.originOf(known, location);
        if (!isWanted(known, origin)) {
            return null;
        }
        try {
            return Rewriter.rewrite(classFile, new Subject(known, origin, location, code, rules));
        } catch (RuntimeException | VirtualMachineError failure) {
            code.unseen().add(known.replace('/', '.'));
            code.skipped().add(known.replace('/', '.') + " (" + failure + ")");
            return null;
        }
    }
}
