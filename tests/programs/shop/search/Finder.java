package shop.search;

import library.Buffers;

public final class Finder {
    private Finder() {
    }

    public static void find() {
        Buffers.keep(1);
        shop.search.util.Cache.fill();
    }
}
