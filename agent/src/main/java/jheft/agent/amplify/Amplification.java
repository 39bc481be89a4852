package jheft.agent.amplify;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jheft.agent.Native;
import jheft.agent.amplify.instrument.Transformer;
import jheft.agent.amplify.scan.Scanner;
import jheft.agent.amplify.track.Events;
import jheft.agent.amplify.track.Layouts;
import jheft.agent.amplify.track.Tracker;

/** Starts the amplifiers, and ends them. */
public final class Amplification {
    private final Scanner scanner;

    /** {@code classNames} are those of the compiled amplifiers, which lie in the folder of {@code scans}. */
    public record Plan(Path scans, String hello, List<String> classNames, boolean counts, List<String> ownPackages,
            String featureRules, String mainClass, String mainJar, String python) {
    }

    private Amplification(Scanner scanner) {
        this.scanner = scanner;
    }

    /** Null if they cannot run here, which is then in the file of scans. */
    public static Amplification start(Plan plan, String nativeProblem, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException, UnmodifiableClassException {
        if (nativeProblem != null || !Native.isMarking()) {
            String reason = "the amplifiers need a JDK from 17 to 25, started with all of jheft's options";
            Scanner.refuse(plan.scans(), plan.hello(), nativeProblem != null ? nativeProblem : reason);
            return null;
        }
        instrumentation.redefineModule(Object.class.getModule(), Set.of(),
                Map.of("jdk.internal.misc", Set.of(Amplification.class.getModule())), Map.of(), Set.of(), Map.of());
        Vm.start(plan.featureRules(), plan.mainClass(), plan.mainJar());
        byte[] barrier;
        try (InputStream classFile = Amplification.class.getResourceAsStream("barrier.bin")) {
            barrier = classFile.readAllBytes();
        }
        Vm.defineInJavaBase(barrier);

        Code code = new Code(plan.mainClass(), plan.ownPackages());
        Rules rules = Rules.load(plan.scans().getParent(), plan.classNames(), plan.counts());
        Tracker tracker = new Tracker(code, rules, new Layouts(code, rules, instrumentation));
        Events events = new Events(tracker);
        Scanner scanner = new Scanner(plan.scans(), plan.hello(), tracker, events, code);
        Hooks.install(tracker, events, scanner, code, plan.python());
        scanner.startDaemon();
        new Transformer(code, rules).install(instrumentation, barrier);
        return new Amplification(scanner);
    }

    public void close() throws InterruptedException {
        scanner.close();
    }
}
