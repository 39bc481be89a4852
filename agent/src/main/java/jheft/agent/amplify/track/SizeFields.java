package jheft.agent.amplify.track;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jheft.agent.amplify.Origin;

/** Recognises a home-made container by an int field whose name says how much of an array is in use. */
final class SizeFields {
    private static final Set<String> SIZES = Set.of("size", "count", "n", "length", "len", "used", "depth", "fill",
            "filled", "elementcount", "numelements");
    private static final Set<String> TOPS = Set.of("top", "sp", "tos", "stackpointer");
    private static final Set<String> POSITIONS = Set.of("pos", "position", "end", "limit", "offset", "index", "next",
            "cursor", "head", "tail", "first", "last", "start", "front", "rear", "written", "firstfree");

    private SizeFields() {
    }

    static void find(Layout layout, List<Layout.Slot> slots) {
        long[] offsets = new long[slots.size()];
        int found = 0;
        int bias = -1;
        for (Layout.Slot slot : slots) {
            if (slot.type() == 'I' && layout.origin != Origin.JDK) {
                String name = slot.name().replace("m_", "").replace("_", "").toLowerCase(Locale.ROOT);
                if (SIZES.contains(name) || TOPS.contains(name) || POSITIONS.contains(name)) {
                    offsets[found++] = slot.offset();
                    // A top may be the last element or the first free slot.
                    bias = SIZES.contains(name) ? 0 : TOPS.contains(name) ? 1 : -1;
                }
            }
        }
        layout.sizeOffsets = Arrays.copyOf(offsets, found);
        layout.stackBias = found == 1 ? bias : -1;
    }
}
