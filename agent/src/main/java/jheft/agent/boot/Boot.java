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

/** Starts the agent. Only what must precede {@code main} happens on the application's thread. */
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

        String nativeProblem = NativeLibrary.load(setup.nativeLibrary(), instrumentation);
        String collector = "unknown";
        if (nativeProblem == null) {
            collector = Native.watchHeap(HeapKnob.isTestedJdk());
            AgentThread.nativeLibraryLoaded();
        }
        HeapKnob knob = new HeapKnob(collector, nativeProblem);
        Ledger ledger = nativeProblem == null
                ? Ledger.start(setup.rules(), program.mainClass(), program.mainJar())
                : Ledger.unavailable(nativeProblem);
        Agent agent = new Agent(program, collector, nativeProblem == null, ledger, knob);
        Endpoint endpoint = new Endpoint(folder, agent);
        if (nativeProblem == null) {
            Native.reportExhaustionTo(endpoint.exhaustionFile().toAbsolutePath().toString(), agent.hello());
        }

        Runtime.getRuntime().addShutdownHook(new AgentThread("closing") {
            @Override
            protected void work() throws IOException {
                endpoint.close();
                knob.close();
                endpoint.leave(agent.closingReport());
            }
        });
        new AgentThread("channel") {
            @Override
            protected void work() throws IOException {
                endpoint.serve();
            }
        }.startDaemon();
        new Housekeeper(ledger, knob).startDaemon();
    }
}
