package shop;

import java.util.HashMap;
import java.util.Map;

/** Takes 200 orders. Given the argument "leaky", it forgets to take each out of the open ones. */
public final class Checkout {
    private static final int ORDERS = 200;
    private static final int RECEIPT_LINES = 500;

    private final Map<Integer, Order> open = new HashMap<>();

    private record Order(int number, long cents) {
    }

    public static void main(String[] args) {
        boolean leaky = args.length > 0 && args[0].equals("leaky");
        Checkout checkout = new Checkout();
        long printed = 0;
        for (int number = 0; number < ORDERS; number++) {
            printed += checkout.take(number, leaky).length();
        }
        System.out.println("printed " + printed + " characters");
    }

    private String take(int number, boolean leaky) {
        Order order = new Order(number, 199L * number);
        open.put(number, order);
        StringBuilder receipt = new StringBuilder();
        for (int line = 0; line < RECEIPT_LINES; line++) {
            receipt.append("order " + order.number() + ", line " + line + ": " + order.cents() + "\n");
        }
        if (!leaky) {
            open.remove(number);
        }
        return receipt.toString();
    }
}
