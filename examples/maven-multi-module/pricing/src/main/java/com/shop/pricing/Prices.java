package com.shop.pricing;

public final class Prices {
    private Prices() {
    }

    /** The fewest coins that make up an amount. */
    public static int coinsFor(int cents) {
        int[] fewest = new int[cents + 1];
        for (int amount = 1; amount <= cents; amount++) {
            fewest[amount] = amount;
            for (int coin : new int[] {1, 2, 5, 10, 20, 50, 100}) {
                if (coin <= amount) {
                    fewest[amount] = Math.min(fewest[amount], fewest[amount - coin] + 1);
                }
            }
        }
        return fewest[cents];
    }
}
