package corpus.leaks;

import corpus.Pace;

/** Only the latest revision is wanted, but each links to the one before. */
public final class Revisions {
    private Revision latest = new Revision(0, null);

    private static final class Revision {
        private final long balance;
        private Revision previous;

        Revision(long balance, Revision previous) {
            this.balance = balance;
            this.previous = previous;
        }
    }

    public static long run(boolean fixed) {
        Revisions account = new Revisions();
        for (int deposit = 0; deposit < Pace.ROUNDS; deposit++) {
            account.latest = new Revision(account.latest.balance + deposit, account.latest);
            Pace.sleep();
            if (fixed) {
                account.latest.previous = null;
            }
        }
        return account.latest.balance;
    }
}
