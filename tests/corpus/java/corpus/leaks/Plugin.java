package corpus.leaks;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** What {@link Redeploy} loads, each time in a new class loader. */
public final class Plugin implements IntUnaryOperator {
    private static final int[] SQUARES = new int[32];

    static {
        Arrays.setAll(SQUARES, n -> n * n);
    }

    @Override
    public int applyAsInt(int n) {
        return SQUARES[n % SQUARES.length];
    }
}
