package known;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Allocates known amounts for up to eight features, mixed finely, all through one unmapped method.
 * Arguments: platform|virtual, threads, then SIZE:COUNT:KEEP_EVERY for each feature, with counts per thread.
 */
public final class Known {
    private static final int ROUNDS = 1000;
    private static final int ARRAY_HEADER = 16;
    private static final List<byte[][]> KEPT = new ArrayList<>();
    private static volatile Object sink;

    private Known() {
    }

    private static final class Share {
        private final int size;
        private final long count;
        private final int keepEvery;
        private final byte[][] kept;
        private long made;

        Share(String text) {
            String[] parts = text.split(":");
            size = Integer.parseInt(parts[0]);
            count = Long.parseLong(parts[1]);
            keepEvery = Integer.parseInt(parts[2]);
            kept = new byte[(int) (count / keepEvery)][];
            KEPT.add(kept);
        }

        void allocateUpTo(long total) {
            while (made < total) {
                byte[] object = new byte[size - ARRAY_HEADER];
                if (++made % keepEvery == 0) {
                    kept[(int) (made / keepEvery) - 1] = object;
                } else {
                    sink = object;
                }
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int threads = Integer.parseInt(arguments[1]);
        ExecutorService pool = arguments[0].equals("virtual")
                ? (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
                : Executors.newFixedThreadPool(threads);
        List<Future<?>> results = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++) {
            List<Share> shares = new ArrayList<>();
            for (int i = 2; i < arguments.length; i++) {
                shares.add(new Share(arguments[i]));
            }
            results.add(pool.submit(() -> mix(shares)));
        }
        for (Future<?> result : results) {
            result.get();
        }
        pool.shutdown();
        sink = null;
    }

    private static void mix(List<Share> shares) {
        for (int round = 1; round <= ROUNDS; round++) {
            for (int i = 0; i < shares.size(); i++) {
                Share share = shares.get(i);
                long total = share.count * round / ROUNDS;
                switch (i) {
                    case 0 -> feature0(share, total);
                    case 1 -> feature1(share, total);
                    case 2 -> feature2(share, total);
                    case 3 -> feature3(share, total);
                    case 4 -> feature4(share, total);
                    case 5 -> feature5(share, total);
                    case 6 -> feature6(share, total);
                    default -> feature7(share, total);
                }
            }
            if (round % 100 == 0) {
                Thread.yield(); // moves a virtual thread to another carrier
            }
        }
    }

    private static void feature0(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature1(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature2(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature3(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature4(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature5(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature6(Share share, long total) {
        share.allocateUpTo(total);
    }

    private static void feature7(Share share, long total) {
        share.allocateUpTo(total);
    }
}
