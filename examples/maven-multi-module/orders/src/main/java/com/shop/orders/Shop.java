package com.shop.orders;

public final class Shop {
    private static final long PAYMENT_MILLIS = 15;

    private final Audit audit = new Audit();
    private long takings;

    public void checkout(int id, long cents) throws InterruptedException {
        Order order = new Order(id, cents);
        audit.begin(order);
        Thread.sleep(PAYMENT_MILLIS);
        takings += order.cents();
        audit.finish(order);
    }

    public long takings() {
        return takings;
    }
}
