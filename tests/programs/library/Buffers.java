package library;

import java.util.ArrayList;
import java.util.List;

/** Goes into a jar of its own. */
public final class Buffers {
    private static final List<byte[]> KEPT = new ArrayList<>();

    private Buffers() {
    }

    /** Each array is so large that it is certain to be sampled, so the ledger's figures are exact. */
    public static void keep(int tensOfMegabytes) {
        for (int i = 0; i < tensOfMegabytes; i++) {
            KEPT.add(new byte[10_000_000]);
        }
    }
}
