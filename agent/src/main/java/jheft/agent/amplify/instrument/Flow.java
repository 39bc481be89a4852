package jheft.agent.amplify.instrument;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;

/**
 * Which reads need no barrier, since every path to them has marked their object. Locals are given as bits.
 *
 * <p>No mark carries into a loop, which could be long or assign the local. A method is seen once, in order, so the
 * target of a forward jump is taken not to start one. If it does after all, the method is <i>tangled</i>, and has to be
 * rewritten again, with no mark carried over any join.
 */
final class Flow {
    private final String method;
    private final boolean hasFrames;
    private final Set<String> tangled;
    private final boolean carriesOverJoins;
    private final Map<Label, Target> targets = new IdentityHashMap<>();
    private Target latest = new Target();
    private long marked;
    private int barriers;

    private static final class Target {
        boolean isJumpedTo;
        long markedOnArrival = -1;
        boolean isBehind;
        int barriersBefore;
    }

    Flow(String method, boolean hasFrames, Set<String> tangled) {
        this.method = method;
        this.hasFrames = hasFrames;
        this.tangled = tangled;
        carriesOverJoins = !tangled.contains(method);
    }

    boolean covers(long local) {
        return (marked & local) != 0;
    }

    void marked(long local) {
        marked |= local;
        barriers++;
    }

    /** As a call may, whose barriers the JIT can inline. */
    void mayMark() {
        barriers++;
    }

    void assigned(long local) {
        marked &= ~local;
    }

    boolean loopsOverBarrier(Label label) {
        Target target = target(label);
        return target.isBehind && target.barriersBefore < barriers;
    }

    void jumps(Label label) {
        Target target = target(label);
        if (!target.isBehind) {
            target.isJumpedTo = true;
            target.markedOnArrival &= marked;
        } else if (target.markedOnArrival != 0) {
            tangled.add(method);
        }
    }

    void catchesAt(Label handler) {
        target(handler).markedOnArrival = 0;
    }

    /** The next instruction is reached only by a jump, so the jumps alone decide. */
    void left() {
        marked = -1;
    }

    void at(Label label) {
        latest = target(label);
        latest.isBehind = true;
        latest.barriersBefore = barriers;
        if (!hasFrames) {
            joins();
        }
    }

    /** At the latest label. Without frames, any label may be a join. */
    void joins() {
        marked &= latest.isJumpedTo && carriesOverJoins ? latest.markedOnArrival : 0;
        latest.markedOnArrival = marked;
    }

    private Target target(Label label) {
        Target target = targets.get(label);
        if (target == null) {
            target = new Target();
            targets.put(label, target);
        }
        return target;
    }
}
