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
    private static final int LAST_SHUTDOWN_SLOT = 9;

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
        Set<Module> agent = Set.of(Amplification.class.getModule());
        instrumentation.redefineModule(Object.class.getModule(), Set.of(),
                Map.of("jdk.internal.misc", agent, "jdk.internal.access", agent), Map.of(), Set.of(), Map.of());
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

    /** The application's hooks may be the ones that read its results, so {@code closing} runs once they have ended. */
    public void afterShutdownHooks(Thread closing) throws ReflectiveOperationException {
        Object access = Class.forName("jdk.internal.access.SharedSecrets").getMethod("getJavaLangAccess").invoke(null);
        Class.forName("jdk.internal.access.JavaLangAccess")
                .getMethod("registerShutdownHook", int.class, boolean.class, Runnable.class)
                .invoke(access, LAST_SHUTDOWN_SLOT, false, new Awaited(closing));
    }

    private record Awaited(Thread thread) implements Runnable {
        @Override
        public void run() {
            thread.start();
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException meantForTheApplication) {
                    continue;
                }
            }
        }
    }

    public void close() throws InterruptedException {
        scanner.close();
    }
}
