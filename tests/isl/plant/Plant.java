package plant;

/** Each static field holds an object that is treated in a way of its own, so a holder tells what was seen. */
public final class Plant {
    private static Gauge untouched;
    private static Gauge onlyRead;
    private static Gauge onlyWritten;
    private static Gauge counted;
    private static Gauge called;
    private static Gauge nightly;
    private static Gauge spare;
    private static Gauge busy;
    private static Shelf shelf;
    private static Valve firstValve;
    private static Valve secondValve;
    private static Valve loneValve;
    private static Pump pump;
    private static volatile Object waste;

    private Plant() {
    }

    public static void main(String[] arguments) {
        build();
        long sum = onlyRead.level;
        onlyWritten.level = 42;
        for (int turn = 0; turn < 3; turn++) {
            counted.level += 1;
        }
        sum += counted.level + counted.level + called.twice(21);
        shelf.slots[5] = sum;
        for (int step = 0; step < 200_000; step++) {
            waste = new StringBuilder(500).append(step);
            busy.level++;
        }
        System.out.println(sum);
    }

    private static void build() {
        untouched = new Gauge();
        onlyRead = new Gauge();
        onlyWritten = new Gauge();
        counted = new Gauge();
        called = new Gauge();
        busy = new Gauge();
        nightShift();
        shelf = new Shelf();
        pump = new Pump();
        for (int turn = 0; turn < 2; turn++) {
            secondValve = firstValve;
            firstValve = new Valve();
        }
        loneValve = new Valve();
    }

    private static void nightShift() {
        nightly = new Gauge();
        spare = order();
    }

    private static Gauge order() {
        return new Gauge();
    }

    private static final class Gauge {
        private int level = 7;

        int twice(int number) {
            return 2 * number;
        }
    }

    private static final class Shelf {
        private final long[] slots = new long[8];
        private final Part left = new Pump();
        private final Part middle = new Valve();
        private final Part[] again = {left, left};
    }

    private interface Part {
    }

    private static final class Valve implements Part {
    }

    private static final class Pump implements Part {
    }
}
