package corpus;

import corpus.healthy.AtRest;
import corpus.healthy.Cache;
import corpus.healthy.HandedOn;
import corpus.healthy.HotLoop;
import corpus.healthy.IndirectReads;
import corpus.healthy.LateResults;
import corpus.healthy.LazyTables;
import corpus.healthy.WeaklyHeld;
import corpus.leaks.ColdData;
import corpus.leaks.ConsumedSlots;
import corpus.leaks.Conversations;
import corpus.leaks.Import;
import corpus.leaks.InFlight;
import corpus.leaks.Listeners;
import corpus.leaks.OpenCursors;
import corpus.leaks.Outbox;
import corpus.leaks.Packets;
import corpus.leaks.PoppedSlots;
import corpus.leaks.Redeploy;
import corpus.leaks.Regions;
import corpus.leaks.Revisions;
import corpus.leaks.Rollbacks;
import corpus.leaks.StaticMap;
import corpus.leaks.Tracing;
import corpus.leaks.Warnings;
import corpus.leaks.Workers;
import corpus.waste.EmptyMaps;
import corpus.waste.OversizedBuffers;
import corpus.waste.OversizedLists;
import corpus.waste.OversizedNodes;
import corpus.waste.UnreadLists;
import corpus.waste.UnreadTable;

/** {@code corpus.Main NAME [fixed]} runs one program and prints its result, which a fault shares with its twin. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) throws Exception {
        boolean fixed = args.length == 2 && args[1].equals("fixed");
        if (args.length != (fixed ? 2 : 1)) {
            throw new IllegalArgumentException("usage: corpus.Main NAME [fixed]");
        }
        System.out.println(run(args[0], fixed));
    }

    private static long run(String name, boolean fixed) throws Exception {
        return switch (name) {
            case "static-map" -> StaticMap.run(fixed);
            case "listeners" -> Listeners.run(fixed);
            case "thread-local" -> Tracing.run(fixed);
            case "own-thread-locals" -> Conversations.run(fixed);
            case "queue" -> Outbox.run(fixed);
            case "class-loader" -> Redeploy.run(fixed);
            case "popped-slots" -> PoppedSlots.run(fixed);
            case "consumed-slots" -> ConsumedSlots.run(fixed);
            case "byte-arrays" -> Packets.run(fixed);
            case "boxed-longs" -> InFlight.run(fixed);
            case "strings" -> Warnings.run(fixed);
            case "linked-list" -> Revisions.run(fixed);
            case "local-variable" -> Import.run(fixed);
            case "beside-cold-data" -> ColdData.run(fixed);
            case "several-threads" -> Workers.run(fixed);
            case "lambdas" -> Rollbacks.run(fixed);
            case "searched-list" -> OpenCursors.run(fixed);
            case "map-of-lists" -> Regions.run(fixed);
            case "empty-maps" -> EmptyMaps.run(fixed);
            case "oversized-lists" -> OversizedLists.run(fixed);
            case "oversized-buffers" -> OversizedBuffers.run(fixed);
            case "oversized-nodes" -> OversizedNodes.run(fixed);
            case "unread-lists" -> UnreadLists.run(fixed);
            case "unread-table" -> UnreadTable.run(fixed);
            case "level-cache" -> Cache.run(80);
            case "filling-cache" -> Cache.run(10_000);
            case "late-objects" -> LateResults.asObjects();
            case "late-arrays" -> LateResults.asArrays();
            case "late-boxes" -> LateResults.asBoxes();
            case "read-by-caller" -> HandedOn.toTheCaller();
            case "read-by-jdk" -> HandedOn.toTheJdk();
            case "read-by-hook" -> HandedOn.toAShutdownHook();
            case "loggers" -> AtRest.loggers();
            case "few-contexts" -> AtRest.contexts();
            case "board" -> AtRest.board();
            case "drained-queues" -> AtRest.drainedQueues();
            case "lazy-tables" -> LazyTables.run();
            case "hot-loop" -> HotLoop.run();
            case "reflection" -> IndirectReads.byReflection();
            case "var-handle" -> IndirectReads.byVarHandle();
            case "record-methods" -> IndirectReads.byRecordMethods();
            case "weak-map" -> WeaklyHeld.inWeakMap();
            case "soft-reference" -> WeaklyHeld.bySoftReference();
            default -> throw new IllegalArgumentException("no program is named " + name + ": see cases.py");
        };
    }
}
