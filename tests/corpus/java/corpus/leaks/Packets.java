package corpus.leaks;

import corpus.Pace;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.zip.CRC32;

/** Each packet is kept in case it must be sent again, even once it is acknowledged. */
public final class Packets {
    private final Deque<byte[]> unacknowledged = new ArrayDeque<>();
    private final CRC32 wire = new CRC32();

    private void send(int sequence) {
        byte[] packet = new byte[256];
        Arrays.fill(packet, (byte) sequence);
        unacknowledged.addLast(packet);
        wire.update(packet);
    }

    public static long run(boolean fixed) {
        Packets connection = new Packets();
        for (int sequence = 0; sequence < Pace.ROUNDS; sequence++) {
            connection.send(sequence);
            Pace.sleep();
            if (fixed) {
                connection.unacknowledged.removeFirst();
            }
        }
        return connection.wire.getValue();
    }
}
