package samples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import jheft.junit.Amplify;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInfo;

/** test_extension.py expects an outcome of each of these. Many are meant to fail. */
class Rounds {
    private static final AtomicInteger BYSTANDERS = new AtomicInteger();

    private final List<Ticket> kept = new ArrayList<>();
    private int rounds;

    private record Ticket(int round) {
    }

    private void leak() {
        for (int i = 0; i < 5; i++) {
            kept.add(new Ticket(rounds));
        }
    }

    @AfterEach
    void count(TestInfo test) {
        System.out.println(test.getDisplayName() + " ran " + rounds + " rounds");
    }

    @Amplify(times = 12)
    void healthy(TestInfo argument) {
        rounds++;
        assertEquals("healthy(TestInfo)", argument.getDisplayName());
        assertEquals(0, BYSTANDERS.get());
    }

    @Amplify(times = 20)
    void leaks() {
        leak();
    }

    @Amplify(times = 20, failOn = {}, maxVso = 1)
    void breaksItsVsoLimit() {
        leak();
    }

    @Amplify(times = 20, maxVso = 1, baseline = "accepted leaks.toml")
    void leaksAsAccepted() {
        leak();
    }

    @Amplify
    void throwsInItsThirdRound() throws IOException {
        if (++rounds == 3) {
            throw new IOException("its own failure");
        }
    }

    @Amplify(times = 10, baseline = "missing.toml")
    void namesAMissingBaseline() {
        rounds++;
    }

    @Amplify(times = 9)
    void hasTooFewRounds() {
        rounds++;
    }

    @Amplify(times = 10_001)
    void hasTooManyRounds() {
        rounds++;
    }

    @Amplify(failOn = {})
    void hasNoGate() {
        rounds++;
    }

    @RepeatedTest(8)
    void bystander() throws InterruptedException {
        BYSTANDERS.incrementAndGet();
        Thread.sleep(100);
        BYSTANDERS.decrementAndGet();
    }
}
