package workloads.h2;

import workloads.common.Driver;
import workloads.common.Parallel;
import workloads.common.Resources;

/** Order processing in an in-memory database: four terminals, and a live set that stays level. */
public final class Main {
    private static final int TRANSACTIONS_PER_TERMINAL = 14_000;

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        Driver.run("h2", args, Main::trade);
    }

    private static long trade(double scale) throws Exception {
        int transactions = Driver.scaled(TRANSACTIONS_PER_TERMINAL, scale);
        // The database lives as long as this first session.
        try (Session owner = new Session()) {
            owner.update(Resources.text(Main.class, "schema.sql"));
            Population.addItems(owner);
            // A terminal writes only to its own warehouse, so its results do not depend on the others' pace.
            return Parallel.sum(Parallel.THREADS, warehouse -> {
                try (Session session = new Session()) {
                    Population.addWarehouse(session, warehouse);
                    return new Terminal(session, warehouse).run(transactions);
                }
            });
        }
    }
}
