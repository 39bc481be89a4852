package jheft.agent.amplify.track;

import jheft.agent.amplify.Origin;

/** What a scan needs to know about a class. It does not refer to the class, which can therefore be unloaded. */
public final class Layout {
    public enum Kind { PLAIN, STRING, COLLECTION, REFERENCES, PRIMITIVES }

    /**
     * An instance field. {@code role} is what it holds if it is inside a JDK container, else FIELD. A {@code remote}
     * one belongs to a thread, a class, a loader or a framework, and leads away from the application's own data.
     */
    public record Slot(String name, char type, long offset, Edge edge, Edge.Kind role, boolean remote) {
    }

    public int id;
    public String name;
    public String location;
    public Origin origin;
    public Kind kind = Kind.PLAIN;
    public Layout parent;

    /** Negative if accesses to its objects are not seen; they are then known by their identity hash. */
    public int markOffset;
    /** If not, as when a superclass is not instrumented, its retrieval or its holder's use counts as a read. */
    public boolean showsEveryAccess;
    /** Where {@code new} left the site, or negative. */
    public int siteOffset = -1;
    /** Uninstrumented code may use its objects, so they never count as unused. */
    public boolean unseen;
    /** By amplifier and context. */
    public boolean[][] matchesType;

    /** Of an instance, or of an empty array. */
    public long bytes;
    public int elementBytes;
    public long firstElement;
    public boolean holdsPayload;

    public Slot[] slots;
    public Slot[] references;
    public boolean hasRemote;
    public boolean isReference;
    public boolean isSet;
    /** Part of a JDK container when one reaches it: a node, or the map inside a set. */
    public boolean isInner;
    /** Its fields are looked through when a holder is named. */
    public boolean isTransparent;

    /** Int fields that may say how much of an array is in use. */
    public long[] sizeOffsets;
    /** What to add to its one such field to get the length of the part in use; negative if it may be a ring. */
    public int stackBias = -1;
    /** Its code stores into an array as it counts up, so the name of its size field is more than chance. */
    public boolean pushes;

    public Field[] statics;
    public Edge[] staticEdges;

    private final Edge[] inner = new Edge[Edge.Kind.values().length];

    /** The edge to what this container holds; for FRAMEWORK and STATIC, to an object of this class or the class. */
    public Edge edge(Edge.Kind role) {
        if (inner[role.ordinal()] == null) {
            String simple = name.substring(name.lastIndexOf('.') + 1);
            String label = switch (role) {
                case KEY -> simple + " key";
                case VALUE -> simple + " value";
                case POPPED -> simple + " element beyond the size";
                case FRAMEWORK -> name + ", held by a thread or test framework";
                case STATIC -> name + ".class";
                default -> simple + " element";
            };
            inner[role.ordinal()] = new Edge(role, label, this, false);
        }
        return inner[role.ordinal()];
    }

    public long arrayBytes(int length) {
        return firstElement + (long) elementBytes * length + 7 & ~7L;
    }
}
