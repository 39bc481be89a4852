package corpus.waste;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** Each saved search keeps all its hits, and only the best is ever shown. */
public final class UnreadLists {
    private record Hit(int document, int score) {
    }

    private static final class Search {
        private final List<Hit> hits = new ArrayList<>();

        Search(int query, int limit) {
            for (int rank = 0; rank < limit; rank++) {
                hits.add(new Hit(31 * query + rank, 1_000 - rank));
            }
        }
    }

    private static final List<Search> SAVED = new ArrayList<>();

    public static long run(boolean fixed) {
        for (int query = 0; query < 20; query++) {
            SAVED.add(new Search(query, fixed ? 5 : 500));
        }
        long shown = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (Search search : SAVED) {
                for (int rank = 0; rank < 5; rank++) {
                    shown += search.hits.get(rank).document();
                }
            }
            Pace.churn();
        }
        return shown;
    }
}
