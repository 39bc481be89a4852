package jheft.agent.amplify.track;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jheft.agent.amplify.Globs;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Vm;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.rule.Context;
import jheft.agent.amplify.rule.Memory;

/** Which objects one amplifier tracks, and which of them share a history. */
final class Selection {
    private static final int MOST_STACKS = 100_000;
    private static final int MOST_PARTITIONS = 1_000_000;

    private final Amplifier amplifier;
    private final int index;
    private final Layouts layouts;
    private final Context[] contexts;
    private final Map<Long, boolean[]> matchesByStack = new HashMap<>();
    private final Map<Long, Long> partitions = new HashMap<>();
    private final boolean needsStack;

    Selection(Amplifier amplifier, int index, Layouts layouts) {
        this.amplifier = amplifier;
        this.index = index;
        this.layouts = layouts;
        contexts = amplifier.shape().contexts();
        boolean hasSequence = false;
        for (Context context : contexts) {
            hasSequence |= !context.sequence().equals("*");
        }
        needsStack = hasSequence || amplifier.shape().partition() == Amplifier.Partition.CONTEXT;
    }

    boolean mayTrack(Layout layout) {
        for (int i = 0; i < contexts.length; i++) {
            if (layout.matchesType[index][i] && !contexts[i].excludes()) {
                return true;
            }
        }
        return false;
    }

    /** The address of its partition's history, or 1 if it has its own. 0 if it is not to be tracked. */
    long partitionOf(Layout layout) {
        if (!mayTrack(layout)) {
            return 0;
        }
        long context = layout.id;
        boolean[] matchesSequence = null;
        if (needsStack) {
            long[] stack = Vm.currentStack();
            context = 0;
            for (long part : stack) {
                context = (context ^ context >>> 29 ^ part) * 0x9e3779b97f4a7c15L;
            }
            matchesSequence = matchesByStack.get(context);
            if (matchesSequence == null) {
                matchesSequence = match(context, stack);
            }
        }
        boolean included = false;
        for (int i = 0; i < contexts.length; i++) {
            if (layout.matchesType[index][i] && (matchesSequence == null || matchesSequence[i])) {
                if (contexts[i].excludes()) {
                    return 0;
                }
                included = true;
            }
        }
        Amplifier.Partition kind = amplifier.shape().partition();
        if (!included || kind == Amplifier.Partition.ALL) {
            return included ? 1 : 0;
        }
        return shared(kind == Amplifier.Partition.TYPE ? layout.id : context);
    }

    private boolean[] match(long context, long[] stack) {
        List<String> calls = new ArrayList<>();
        for (int i = 0; i < stack.length; i += 2) {
            Layout owner = layouts.of(Vm.classOfMethod(stack[i]));
            if (owner.origin != Origin.AGENT) {
                calls.add(owner.name + "." + Vm.nameOfMethod(stack[i]));
            }
        }
        boolean[] matches = new boolean[contexts.length];
        for (int i = 0; i < matches.length; i++) {
            matches[i] = Globs.matchesSequence(contexts[i].sequence(), calls);
        }
        if (matchesByStack.size() == MOST_STACKS) {
            matchesByStack.clear();
        }
        matchesByStack.put(context, matches);
        return matches;
    }

    private long shared(long key) {
        Long address = partitions.get(key);
        if (address == null && partitions.size() < MOST_PARTITIONS) {
            address = Memory.reserve(amplifier.shape().sharedBytes());
            partitions.put(key, address);
        }
        return address == null ? 0 : address;
    }
}
