package jheft.agent.amplify.scan;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import jheft.agent.amplify.track.Edge;

/**
 * The tree of reference paths, kept from scan to scan: the paper's mirror chain, shared by all objects on one path.
 * A step that repeats leads back to where it first led, so a list or tree of any size takes a few nodes.
 */
final class Paths {
    /** A node takes about 200 bytes, so these fill a fortieth of the heap at most, unless it is small. */
    private static final long MOST_NODES =
            Math.max(40_000, Math.min(500_000, Runtime.getRuntime().maxMemory() / 8192));
    private static final int DEEPEST = 32;

    /** What the JVM, the JDK's machinery and test frameworks hold. It counts as live, but is in no finding. */
    final Node ignored;
    final Node top;
    /** Stands for the start of a path that was too long, or did not fit. */
    final Node cut;

    private final int amplifiers;
    private final Map<Edge, Node> cutOff = new IdentityHashMap<>();
    private Node[] nodes = new Node[1024];
    private int count;

    Paths(int amplifiers) {
        this.amplifiers = amplifiers;
        ignored = create(null, null);
        top = create(null, null);
        cut = create(null, null);
    }

    int count() {
        return count;
    }

    /** A node's id is above its parent's. */
    Node byId(int id) {
        return nodes[id];
    }

    Node follow(Node from, Edge edge) {
        if (from == ignored) {
            return ignored;
        }
        if (edge.lastFrom != from) {
            edge.lastTo = find(from, edge);
            edge.lastFrom = from;
        }
        return (Node) edge.lastTo;
    }

    private Node find(Node from, Edge edge) {
        if (from != top) {
            for (Node child = from.firstChild; child != null; child = child.nextSibling) {
                if (child.edge == edge) {
                    return child;
                }
            }
            boolean inContainer = edge.kind.isInContainer();
            for (Node above = from; above.edge != null; above = above.parent) {
                if (above.edge == edge) {
                    return above;
                }
                if (inContainer && !above.edge.kind.isInContainer()) {
                    break; // a list in another field is another list
                }
            }
        }
        boolean isCut = from != top && (from.depth >= DEEPEST || count >= MOST_NODES) && !edge.kind.isInContainer();
        if (from == top || isCut) {
            Node known = cutOff.get(edge);
            if (known == null) {
                known = create(isCut ? cut : top, edge);
                cutOff.put(edge, known);
            }
            return known;
        }
        Node child = create(from, edge);
        child.nextSibling = from.firstChild;
        from.firstChild = child;
        return child;
    }

    private Node create(Node parent, Edge edge) {
        if (count == nodes.length) {
            nodes = Arrays.copyOf(nodes, 2 * count);
        }
        nodes[count] = new Node(count, parent, edge, amplifiers);
        return nodes[count++];
    }
}
