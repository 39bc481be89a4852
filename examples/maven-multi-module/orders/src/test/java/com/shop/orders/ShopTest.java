package com.shop.orders;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ShopTest {
    private final Shop shop = new Shop();

    @Test
    void takesEveryPayment() throws InterruptedException {
        for (int id = 0; id < 200; id++) {
            shop.checkout(id, 250);
        }
        assertEquals(50_000, shop.takings());
    }
}
