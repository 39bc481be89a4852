package corpus.leaks;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Four threads take leases, and none gives them back. */
public final class Workers {
    private static final int THREADS = 4;

    private final Map<Integer, Lease> leases = new ConcurrentHashMap<>();

    private record Lease(int worker, int job) {
    }

    private long work(int worker, boolean fixed) {
        long done = 0;
        for (int job = worker; job < Pace.ROUNDS; job += THREADS) {
            Lease lease = new Lease(worker, job);
            leases.put(job, lease);
            Pace.compute();
            for (int call = 0; call < 3; call++) {
                Pace.sleep();
            }
            done += lease.job();
            if (fixed) {
                leases.remove(job);
            }
        }
        return done;
    }

    public static long run(boolean fixed) throws InterruptedException, ExecutionException {
        Workers workers = new Workers();
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int worker = i;
            tasks.add(() -> workers.work(worker, fixed));
        }
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            long done = 0;
            for (Future<Long> result : pool.invokeAll(tasks)) {
                done += result.get();
            }
            return done;
        } finally {
            pool.shutdown();
        }
    }
}
