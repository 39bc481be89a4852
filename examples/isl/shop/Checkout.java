package shop;

/** Keeps a trace of each customer's last order, which nothing reads. With the argument "fixed" it keeps none. */
public final class Checkout {
    private static final Customer[] CUSTOMERS = new Customer[200];

    private Checkout() {
    }

    public static void main(String[] arguments) {
        boolean fixed = arguments.length > 0 && arguments[0].equals("fixed");
        for (int id = 0; id < CUSTOMERS.length; id++) {
            CUSTOMERS[id] = new Customer(fixed ? null : new Trace());
        }
        long printed = 0;
        for (int order = 0; order < 2_000_000; order++) {
            printed += CUSTOMERS[order % CUSTOMERS.length].buy(order, 100 + order % 900).length();
        }
        System.out.println(printed + " characters of receipts");
    }

    private static final class Customer {
        private final Trace trace;
        private long spent;

        Customer(Trace trace) {
            this.trace = trace;
        }

        String buy(int order, int cents) {
            spent += cents;
            if (trace != null) {
                trace.order = order;
                trace.cents = cents;
            }
            return "Order " + order + " costs " + cents + " cents, which makes " + spent + " in all";
        }
    }

    private static final class Trace {
        private int order;
        private int cents;
    }
}
