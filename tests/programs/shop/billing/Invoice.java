package shop.billing;

import library.Buffers;

public final class Invoice {
    private Invoice() {
    }

    public static void print(int depth) {
        shop.Main.descend(depth);
    }

    public static final class Line {
        public void add() {
            Buffers.keep(4);
        }
    }
}
