package com.shop.pricing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** JUnit and Surefire keep a record of each of these 400 runs, which is no finding. */
class PricesTest {
    @RepeatedTest(200)
    void wholeEurosTakeOneCoinEach(RepetitionInfo repetition) {
        int euros = repetition.getCurrentRepetition();
        assertEquals(euros, Prices.coinsFor(100 * euros));
    }

    @ParameterizedTest
    @MethodSource("euros")
    void threeCentsTakeTwoCoinsMore(int euros) {
        assertEquals(euros + 2, Prices.coinsFor(100 * euros + 3));
    }

    static IntStream euros() {
        return IntStream.range(0, 200);
    }
}
