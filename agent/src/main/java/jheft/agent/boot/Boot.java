package jheft.agent.boot;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jheft.agent.AgentThread;
import jheft.agent.Native;
import jheft.agent.amplify.Amplification;
import jheft.agent.channel.Endpoint;
import jheft.agent.channel.PrivateFolder;
import jheft.agent.heap.HeapKnob;
import jheft.agent.ledger.Ledger;

/**
 * Starts the agent. Only what must precede {@code main} happens on the application's thread,
 * and nothing may open a java.nio channel until it ends: that would fix the JVM's network settings.
 */
public final class Boot {
    private Boot() {
    }

    public static void start(String options, Instrumentation instrumentation) throws Exception {
        Path folder = Setup.folderFrom(options);
        if (!Files.isDirectory(folder)) {
            return; // the run is over, and this JVM only inherited its environment
        }
        PrivateFolder.require(folder);
        Setup setup = Setup.read(folder);
        Program program = Program.current();
        String nativeProblem = NativeLibrary.load(setup.nativeLibrary(), instrumentation);
        if (nativeProblem == null && !setup.includeTools() && Native.isTool(program.command(), program.classPath())) {
            return;
        }

        Endpoint endpoint = new Endpoint(folder);
        boolean hasController = Setup.hasController(options);
        List<String> amplifiers = setup.all("amplifier");
        Agent agent;
        if (nativeProblem != null) {
            HeapKnob knob = new HeapKnob("unknown", nativeProblem);
            agent = new Agent(program, "unknown", false, Ledger.unavailable(nativeProblem), knob);
        } else {
            boolean wantsLedger = hasController && (amplifiers.isEmpty() || !setup.rules().isEmpty());
            agent = watch(program, endpoint, hasController, wantsLedger ? setup.rules() : null);
        }
        Amplification amplification = amplifiers.isEmpty() ? null : Amplification.start(
                new Amplification.Plan(endpoint.scansFile(), agent.hello(), amplifiers, setup.first("counts") != null,
                        setup.all("own"), setup.rules(), program.mainClass(), program.mainJar(), setup.first("python")),
                nativeProblem, instrumentation);
        Thread closing = new AgentThread("closing") {
            @Override
            protected void work() throws IOException, InterruptedException {
                if (amplification != null) {
                    amplification.close();
                }
                if (hasController) {
                    endpoint.close();
                    endpoint.leave(agent.close());
                }
            }
        };
        if (amplification == null) {
            Runtime.getRuntime().addShutdownHook(closing);
        } else {
            amplification.afterShutdownHooks(closing);
        }
    }

    /** Without {@code rules} there is no ledger. */
    private static Agent watch(Program program, Endpoint endpoint, boolean hasController, String rules)
            throws IOException {
        if (hasController) {
            endpoint.listen();
        }
        String collector = Native.watchHeap(HeapKnob.isTestedJdk());
        AgentThread.nativeLibraryLoaded();
        HeapKnob knob = new HeapKnob(collector, null);
        Ledger ledger = rules == null ? Ledger.unwanted() : Ledger.start(rules, program.mainClass(), program.mainJar());
        Agent agent = new Agent(program, collector, true, ledger, knob);
        if (hasController) {
            Native.reportExhaustionTo(endpoint.exhaustionFile().toString(), agent.hello());
            new Housekeeper(ledger, knob).startDaemon();
            new AgentThread("channel") {
                @Override
                protected void work() throws IOException {
                    endpoint.serve(agent);
                }
            }.startDaemon();
        }
        return agent;
    }
}
