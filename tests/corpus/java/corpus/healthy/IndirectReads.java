package corpus.healthy;

import corpus.Pace;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Every object is read in every round, but never by a field instruction of the program's own. */
public final class IndirectReads {
    private static final List<Gauge> GAUGES = new ArrayList<>();
    private static final List<Point> ROUTE = new ArrayList<>();

    private static final class Gauge {
        private final long level;

        Gauge(long level) {
            this.level = level;
        }
    }

    private record Point(int x, int y) {
    }

    public static long byReflection() throws ReflectiveOperationException {
        Field level = Gauge.class.getDeclaredField("level");
        level.setAccessible(true);
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            GAUGES.add(new Gauge(round));
            for (Gauge gauge : GAUGES) {
                total += level.getLong(gauge);
            }
            Pace.sleep();
        }
        return total;
    }

    public static long byVarHandle() throws ReflectiveOperationException {
        VarHandle level = MethodHandles.lookup().findVarHandle(Gauge.class, "level", long.class);
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            GAUGES.add(new Gauge(round));
            for (Gauge gauge : GAUGES) {
                total += (long) level.getAcquire(gauge);
            }
            Pace.compute();
        }
        return total;
    }

    public static long byRecordMethods() {
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            ROUTE.add(new Point(round, round * round % 97));
            total += ROUTE.hashCode();
            Pace.churn();
        }
        return total;
    }
}
