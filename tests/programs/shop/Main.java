package shop;

import library.Buffers;

public final class Main {
    private Main() {
    }

    public static void main(String[] arguments) {
        shop.search.Finder.find();
        new shop.billing.Invoice.Line().add();
        checkout();
        shop.billing.Invoice.print(3000);
        Buffers.keep(1);
    }

    public static void descend(int depth) {
        if (depth == 0) {
            Buffers.keep(8);
        } else {
            descend(depth - 1);
        }
    }

    private static void checkout() {
        Runnable inLambda = () -> Buffers.keep(5);
        inLambda.run();
    }
}
