package com.chat.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** JUnit and Gradle keep a record of each of these 400 runs, which is no finding. */
class WrappingTest {
    private static final String MESSAGE = "to be or not to be ".repeat(500).strip();

    @ParameterizedTest
    @MethodSource("widths")
    void losesNoWord(int width) {
        assertEquals(MESSAGE, String.join(" ", Wrapping.lines(MESSAGE, width)));
    }

    static IntStream widths() {
        return IntStream.rangeClosed(1, 200);
    }

    @RepeatedTest(200)
    void narrowLinesHoldOneWord() {
        assertEquals(3_000, Wrapping.lines(MESSAGE, 3).size());
    }
}
