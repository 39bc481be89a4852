package known;

import java.util.ArrayList;
import java.util.List;

/** Holds a given number of objects, and then works on until it has been scanned a few more times. */
public final class Hoard {
    private static final List<Row> ROWS = new ArrayList<>();
    private static Object latest;

    private record Row(long id, int[] cells) {
    }

    private Hoard() {
    }

    public static void main(String[] arguments) {
        int rows = Integer.parseInt(arguments[0]) / 2;
        for (int id = 0; id < rows; id++) {
            ROWS.add(new Row(id, new int[2]));
        }
        for (int round = 0; round < rows; round++) {
            latest = new Row(round, null);
        }
    }
}
