package corpus.leaks;

import corpus.Pace;

/** Each conversation has a thread-local of its own, whose value leads back to it and so keeps its own key alive. */
public final class Conversations {
    private final ThreadLocal<Turn> current = new ThreadLocal<>();

    private record Turn(Conversations conversation, int number) {
    }

    public static long run(boolean fixed) {
        long total = 0;
        for (int number = 0; number < Pace.ROUNDS; number++) {
            Conversations conversation = new Conversations();
            conversation.current.set(new Turn(conversation, number));
            Pace.compute();
            total += conversation.current.get().number();
            if (fixed) {
                conversation.current.remove();
            }
        }
        return total;
    }
}
