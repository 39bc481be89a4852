package corpus.leaks;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** The list of open cursors is searched all the time, but the closed ones in it are never used. */
public final class OpenCursors {
    private static final List<Cursor> OPEN = new ArrayList<>();

    private static final class Cursor {
        private int row;

        int next() {
            if (!OPEN.contains(this)) {
                throw new IllegalStateException("the cursor is closed");
            }
            return ++row;
        }
    }

    public static long run(boolean fixed) {
        long rows = 0;
        for (int query = 0; query < Pace.ROUNDS; query++) {
            Cursor cursor = new Cursor();
            OPEN.add(cursor);
            rows += cursor.next() + cursor.next();
            Pace.sleep();
            if (fixed) {
                OPEN.remove(cursor);
            }
        }
        return rows;
    }
}
