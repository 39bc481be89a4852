package corpus.leaks;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A pooled thread keeps the trace of every request that it has served. */
public final class Tracing {
    private static final ThreadLocal<List<Span>> SPANS = ThreadLocal.withInitial(ArrayList::new);

    private record Span(String operation, int request) {
    }

    private static int serve(int request, boolean fixed) {
        Span span = new Span("checkout", request);
        SPANS.get().add(span);
        try {
            Pace.compute();
            return span.request() + span.operation().length();
        } finally {
            if (fixed) {
                SPANS.remove();
            }
        }
    }

    public static long run(boolean fixed) throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            long total = 0;
            for (int i = 0; i < Pace.ROUNDS; i++) {
                int request = i;
                total += pool.submit(() -> serve(request, fixed)).get();
            }
            return total;
        } finally {
            pool.shutdown();
        }
    }
}
