package jheft.agent.amplify.scan;

import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Map;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Vm;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.track.Edge;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Layouts;
import jheft.agent.amplify.track.Tracker;
import jheft.stubs.Unsafe;

/** Walks from each kind of root in turn. The order is fixed, with the most telling first, so paths stay put. */
final class Roots {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Where an application can leave its objects with the JDK. */
    private static final String[] JDK_REGISTRIES = {
        "java.util.", "java.io.", "java.beans.", "java.sql.", "java.security.", "javax.", "java.lang.System",
        "java.lang.ApplicationShutdownHooks",
    };

    private final Tracker tracker;
    private final Layouts layouts;
    private final Census census;
    private final Paths paths;
    private final Walk walk;
    private final Map<String, Edge> locals = new HashMap<>();
    private final long[] threadLocalMaps;
    private final long table;
    private final long entryValue;
    private final long referent = UNSAFE.objectFieldOffset(Reference.class, "referent");

    Roots(Tracker tracker, Census census, Walk walk) throws ClassNotFoundException {
        this.tracker = tracker;
        this.census = census;
        this.walk = walk;
        layouts = tracker.layouts;
        paths = census.paths;
        threadLocalMaps = new long[] {
            UNSAFE.objectFieldOffset(Thread.class, "threadLocals"),
            UNSAFE.objectFieldOffset(Thread.class, "inheritableThreadLocals"),
        };
        table = UNSAFE.objectFieldOffset(Class.forName("java.lang.ThreadLocal$ThreadLocalMap"), "table");
        entryValue = UNSAFE.objectFieldOffset(Class.forName("java.lang.ThreadLocal$ThreadLocalMap$Entry"), "value");
    }

    void walkAll() {
        Object[] roots = Vm.roots();
        long[] places = (long[]) roots[roots.length - 1];
        Class<?>[] classes = classesInOrder();
        fromStatics(classes, Origin.OWN);
        fromStatics(classes, Origin.LIBRARY);
        walk.drain();
        for (int i = 0; i < roots.length - 1; i++) {
            if (places[2 * i] == 0 && roots[i] instanceof Thread) {
                fromThreadLocals(roots[i]);
            }
        }
        walk.drain();
        fromStacks(roots, places);
        fromStatics(classes, Origin.JDK);
        walk.drain();
        fromStatics(classes, Origin.FRAMEWORK);
        for (int i = 0; i < roots.length - 1; i++) {
            ignore(roots[i]);
        }
        walk.drainRemote();
    }

    /** By the id of their layout, with gaps. */
    private Class<?>[] classesInOrder() {
        Class<?>[] loaded = layouts.loadedClasses();
        for (Class<?> type : loaded) {
            layouts.of(type);
        }
        Class<?>[] ordered = new Class<?>[layouts.count()];
        for (Class<?> type : loaded) {
            ordered[layouts.of(type).id] = type;
        }
        return ordered;
    }

    private void fromStatics(Class<?>[] classes, Origin origin) {
        for (Class<?> type : classes) {
            Layout layout = type == null ? null : layouts.of(type);
            if (layout == null || layout.origin != origin || !layouts.findStatics(type, layout)) {
                continue;
            }
            if (origin.isApplication() && tracker.rules.need(Amplifier.CALLS)) {
                walk.reach(type, paths.top, layout.edge(Edge.Kind.STATIC), true, Contents.NO_CONTAINER);
            }
            boolean isNamed = origin.isApplication() || origin == Origin.JDK && layout.statics.length > 0
                    && Code.startsWithAny(layout.name, JDK_REGISTRIES);
            int hint = origin.isApplication() && !layout.unseen ? Contents.NO_CONTAINER : Contents.UNSEEN;
            for (int i = 0; i < layout.statics.length; i++) {
                Object value = Vm.staticValue(type, layout.statics[i].id());
                if (value != null) {
                    walk.reach(value, isNamed ? paths.top : paths.ignored, layout.staticEdges[i], true, hint);
                }
            }
        }
    }

    private void fromThreadLocals(Object thread) {
        for (long offset : threadLocalMaps) {
            Object map = UNSAFE.getReference(thread, offset);
            Object[] entries = map == null ? null : (Object[]) UNSAFE.getReference(map, table);
            for (int i = 0; entries != null && i < entries.length; i++) {
                Object entry = entries[i];
                Object variable = entry == null ? null : UNSAFE.getReference(entry, referent);
                Object value = variable == null ? null : UNSAFE.getReference(entry, entryValue);
                Edge edge = value == null ? null : edgeOfThreadLocal(variable);
                if (edge != null) {
                    walk.reach(value, paths.top, edge, true, Contents.NO_CONTAINER);
                }
            }
        }
    }

    /** Named after the application's field that this scan, or else the last, found the variable in. */
    private Edge edgeOfThreadLocal(Object variable) {
        int slot = tracker.slotOf(variable, layouts.ofObject(variable));
        Node node = slot == 0 ? paths.ignored : census.nodeOf(tracker.records.address(slot));
        while (node.edge != null && node.edge.kind.isInContainer()) {
            node = node.parent;
        }
        Edge field = node.edge;
        if (field == null || !field.owner.origin.isApplication()) {
            return null;
        }
        if (field.asThreadLocal == null) {
            field.asThreadLocal = new Edge(Edge.Kind.THREAD_LOCAL, field.label, field.owner, false);
        }
        return field.asThreadLocal;
    }

    /** One local at a time, from the outermost frame, which changes least between scans. */
    private void fromStacks(Object[] roots, long[] places) {
        for (int i = 0; i < roots.length - 1; i++) {
            long method = places[2 * i];
            Class<?> owner = method == 0 ? null : Vm.classOfMethod(method);
            Layout code = owner == null ? null : layouts.of(owner);
            if (code != null && code.origin == Origin.FRAMEWORK) {
                ignore(roots[i]);
            } else if (code != null && code.origin.isApplication() && !owner.isHidden() && !isReached(roots[i])) {
                String key = method + " " + places[2 * i + 1] + " " + layouts.ofObject(roots[i]).id;
                Edge edge = locals.get(key);
                if (edge == null) {
                    edge = new Edge(Edge.Kind.LOCAL, code.name + "." + Vm.nameOfMethod(method), code, false);
                    locals.put(key, edge);
                }
                walk.reach(roots[i], paths.top, edge, true, Contents.NO_CONTAINER);
            }
            walk.drain();
        }
    }

    private boolean isReached(Object object) {
        int slot = tracker.slotOf(object, layouts.ofObject(object));
        return slot != 0 && census.isReached(tracker.records.address(slot));
    }

    private void ignore(Object root) {
        walk.reach(root, paths.ignored, null, true, Contents.UNSEEN);
    }
}
