package jheft.agent.amplify.track;

/** One step of a reference path. Edges are compared by identity. */
public final class Edge {
    public enum Kind {
        FIELD, STATIC, LOCAL, THREAD_LOCAL,
        /** An object that only a test framework holds, such as a test instance. */
        FRAMEWORK,
        KEY, VALUE, ELEMENT,
        /** An element of a home-made container that lies beyond its size. */
        POPPED;

        public boolean isInContainer() {
            return compareTo(KEY) >= 0;
        }
    }

    public final Kind kind;
    public final String label;
    /** The class that declares the field or method, or is the container. */
    public final Layout owner;
    /** Declared as Object, as a container's payload is. */
    public final boolean generic;

    /** For the scan: where this edge last led, and the root of the same name if its field holds a ThreadLocal. */
    public Object lastFrom;
    public Object lastTo;
    public Edge asThreadLocal;

    public Edge(Kind kind, String label, Layout owner, boolean generic) {
        this.kind = kind;
        this.label = label;
        this.owner = owner;
        this.generic = generic;
    }
}
