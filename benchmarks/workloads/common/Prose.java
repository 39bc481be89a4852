package workloads.common;

import java.util.Random;

/** Seeded text whose word frequencies fall off with rank, as they do in natural language. */
public final class Prose {
    private static final String CONSONANTS = "bdfghklmnprstvwz";
    private static final String VOWELS = "aeiou";
    private static final int RANK_BITS = 16;
    private static final String[] VOCABULARY = vocabulary();

    private final Random random;

    public Prose(long seed) {
        // Random's first draws are nearly the same for neighbouring seeds.
        random = new Random(new Checksum().add(seed).value());
    }

    /** A number from low to high, both included. */
    public int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    /** Each doubling of the rank is equally likely, which approximates Zipf's law without floating point. */
    public String word() {
        int lowest = 1 << random.nextInt(RANK_BITS);
        return VOCABULARY[lowest + random.nextInt(lowest)];
    }

    public String words(int fewest, int most) {
        StringBuilder text = new StringBuilder(word());
        for (int left = between(fewest, most) - 1; left > 0; left--) {
            text.append(' ').append(word());
        }
        return text.toString();
    }

    private static String[] vocabulary() {
        String[] words = new String[1 << RANK_BITS];
        for (int rank = 0; rank < words.length; rank++) {
            StringBuilder word = new StringBuilder();
            int rest = rank;
            do {
                word.append(CONSONANTS.charAt(rest % CONSONANTS.length()));
                rest /= CONSONANTS.length();
                word.append(VOWELS.charAt((rest + rank) % VOWELS.length()));
            } while (rest > 0);
            words[rank] = word.toString();
        }
        return words;
    }
}
