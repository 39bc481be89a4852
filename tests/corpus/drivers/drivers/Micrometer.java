package drivers;

import corpus.Pace;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;

/** Each job has a meter of its own while it runs, on a composite registry whose child adds a common tag. */
public final class Micrometer {
    public static void main(String[] args) {
        SimpleMeterRegistry child = new SimpleMeterRegistry();
        child.config().commonTags("region", "north");
        CompositeMeterRegistry registry = new CompositeMeterRegistry();
        registry.add(child);
        double steps = 0;
        for (int job = 0; job < Pace.ROUNDS; job++) {
            Counter counter = registry.counter("job.steps", "job", Integer.toString(job));
            counter.increment();
            Pace.sleep();
            steps += counter.count();
            registry.remove(counter);
        }
        System.out.println(Math.round(steps));
    }
}
