package jheft.agent.amplify.scan;

import jheft.agent.amplify.track.Edge;

/** The objects that a scan first reaches by one path. */
final class Node {
    final int id;
    final Node parent;
    final Edge edge;
    final int depth;
    Node firstChild;
    Node nextSibling;

    final Tally all = new Tally();
    /** By amplifier, those whose penalty stands; null until there is one. */
    final Tally[] amplified;
    /** With all that lies beneath. */
    long retainedBytes;
    /** The sizes of its containers, summed. */
    long fill;
    long reads;
    long writes;
    /** These two count over the whole run. */
    long died;
    long retrieved;

    Node(int id, Node parent, Edge edge, int amplifiers) {
        this.id = id;
        this.parent = parent;
        this.edge = edge;
        depth = parent == null ? 0 : parent.depth + 1;
        amplified = new Tally[amplifiers];
    }

    Tally amplified(int index) {
        if (amplified[index] == null) {
            amplified[index] = new Tally();
        }
        return amplified[index];
    }

    void clear() {
        all.clear();
        retainedBytes = 0;
        fill = 0;
        reads = 0;
        writes = 0;
        for (Tally tally : amplified) {
            if (tally != null) {
                tally.clear();
            }
        }
    }
}
