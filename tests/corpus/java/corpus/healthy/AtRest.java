package corpus.healthy;

import corpus.Order;
import corpus.Pace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.logging.Logger;

/** Containers that look wrong at any one moment. */
public final class AtRest {
    /** Its size is that of a side, so nothing lies beyond it. */
    private static final class Board {
        private final int size = 8;
        private final Order[] cells = new Order[size * size];
    }

    private static final class Connection {
        private final Queue<Order> outbox = new ArrayDeque<>();
    }

    private record Context(List<Order> beans) {
    }

    public static long board() {
        Board board = new Board();
        Arrays.setAll(board.cells, Order::new);
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            total += board.cells[round % board.size].totalCents();
            Pace.sleep();
        }
        return total;
    }

    /** Each has an empty list inside, which is the JDK's business. */
    public static long loggers() {
        Logger[] loggers = new Logger[100];
        Arrays.setAll(loggers, index -> Logger.getAnonymousLogger());
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            total += loggers[round % loggers.length].getHandlers().length;
            Pace.sleep();
        }
        return total;
    }

    /** A few large contexts, as a test framework caches them. What each holds does not grow. */
    public static long contexts() {
        List<Context> contexts = new ArrayList<>();
        for (int round = 0; round < Pace.ROUNDS; round++) {
            if (round % 25 == 0) {
                contexts.add(new Context(new ArrayList<>()));
            }
            contexts.get(round / 25).beans().add(new Order(round));
            Pace.sleep();
        }
        return contexts.size();
    }

    public static long drainedQueues() {
        Connection[] connections = new Connection[64];
        Arrays.setAll(connections, index -> new Connection());
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (Connection connection : connections) {
                connection.outbox.add(new Order(round));
                total += connection.outbox.remove().totalCents();
            }
            Pace.sleep();
        }
        return total;
    }
}
