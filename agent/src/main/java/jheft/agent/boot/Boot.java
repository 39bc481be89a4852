package jheft.agent.boot;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import jheft.agent.AgentThread;
import jheft.agent.Native;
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

    public static void start(String options, Instrumentation instrumentation) throws IOException {
        Path folder = Setup.folderFrom(options);
        if (!Files.isDirectory(folder)) {
            return; // the run is over, and this JVM only inherited its environment
        }
        PrivateFolder.require(folder);
        Setup setup = Setup.read(folder);
        Program program = Program.current();
        if (program.isTool() && !setup.includeTools()) {
            return;
        }

        Endpoint endpoint = new Endpoint(folder);
        String nativeProblem = NativeLibrary.load(setup.nativeLibrary(), instrumentation);
        if (nativeProblem != null) {
            HeapKnob knob = new HeapKnob("unknown", nativeProblem);
            reportAtExit(endpoint, new Agent(program, "unknown", false, Ledger.unavailable(nativeProblem), knob));
            return;
        }

        endpoint.listen();
        String collector = Native.watchHeap(HeapKnob.isTestedJdk());
        AgentThread.nativeLibraryLoaded();
        HeapKnob knob = new HeapKnob(collector, null);
        Ledger ledger = Ledger.start(setup.rules(), program.mainClass(), program.mainJar());
        Agent agent = new Agent(program, collector, true, ledger, knob);
        Native.reportExhaustionTo(endpoint.exhaustionFile().toString(), agent.hello());
        reportAtExit(endpoint, agent);
        new Housekeeper(ledger, knob).startDaemon();
        new AgentThread("channel") {
            @Override
            protected void work() throws IOException {
                endpoint.serve(agent);
            }
        }.startDaemon();
    }

    private static void reportAtExit(Endpoint endpoint, Agent agent) {
        Runtime.getRuntime().addShutdownHook(new AgentThread("closing") {
            @Override
            protected void work() throws IOException {
                endpoint.close();
                endpoint.leave(agent.close());
            }
        });
    }
}
