package shop.search.util;

import library.Buffers;

public final class Cache {
    private Cache() {
    }

    public static void fill() {
        Buffers.keep(2);
    }
}
