package com.shop.orders;

import java.util.HashMap;
import java.util.Map;

/** Refuses an order that is already being paid for. */
final class Audit {
    private static final boolean FIXED = Boolean.getBoolean("fixed");

    private final Map<Integer, Order> seen = new HashMap<>();

    void begin(Order order) {
        if (seen.putIfAbsent(order.id(), order) != null) {
            throw new IllegalStateException("order " + order.id() + " is already being paid for");
        }
    }

    void finish(Order order) {
        if (FIXED) {
            seen.remove(order.id());
        }
    }
}
