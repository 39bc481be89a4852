package workloads.lucene;

import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import workloads.common.Checksum;
import workloads.common.Driver;

/** Two phases: one thread indexes a corpus held in memory, then four search the much smaller index. */
public final class Main {
    private static final int ARTICLES = 45_000;
    private static final int QUERIES = 11_500;

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        Driver.run("lucene", args, Main::indexAndSearch);
    }

    private static long indexAndSearch(double scale) throws Exception {
        // A scale above 1 repeats both phases, since a larger corpus would soon outgrow the heap.
        int rounds = (int) Math.ceil(scale);
        double share = scale / rounds;
        Checksum checksum = new Checksum();
        for (int round = 0; round < rounds; round++) {
            try (Directory directory = new ByteBuffersDirectory()) {
                Indexing.run(directory, Driver.scaled(ARTICLES, share), round);
                checksum.add(Searching.run(directory, Driver.scaled(QUERIES, share)));
            }
        }
        return checksum.value();
    }
}
