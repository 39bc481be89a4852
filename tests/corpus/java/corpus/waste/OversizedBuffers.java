package corpus.waste;

import corpus.Pace;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each connection has a home-made buffer of 8 kB for a greeting of a dozen bytes. */
public final class OversizedBuffers {
    private static final class Buffer {
        private byte[] bytes;
        private int length;

        Buffer(int capacity) {
            bytes = new byte[capacity];
        }

        void append(byte value) {
            if (length == bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * length);
            }
            bytes[length++] = value;
        }

        int sum() {
            int sum = 0;
            for (int i = 0; i < length; i++) {
                sum += bytes[i];
            }
            return sum;
        }
    }

    private static final class Connection {
        private final Buffer greeting;

        Connection(int id, int capacity) {
            greeting = new Buffer(capacity);
            for (byte value : ("HELLO node" + id).getBytes(StandardCharsets.US_ASCII)) {
                greeting.append(value);
            }
        }
    }

    private static final List<Connection> CONNECTIONS = new ArrayList<>();

    public static long run(boolean fixed) {
        for (int id = 0; id < 200; id++) {
            CONNECTIONS.add(new Connection(id, fixed ? 16 : 8_192));
        }
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (Connection connection : CONNECTIONS) {
                total += connection.greeting.sum();
            }
            Pace.compute();
        }
        return total;
    }
}
