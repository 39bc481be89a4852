package corpus.leaks;

import corpus.Pace;
import java.util.ArrayList;
import java.util.List;

/** A parser that is used again never clears the warnings of earlier documents. */
public final class Warnings {
    private static final Warnings PARSER = new Warnings();

    private final List<String> messages = new ArrayList<>();

    private int parse(String document) {
        Pace.churn();
        int column = document.indexOf('\t');
        if (column >= 0) {
            messages.add("tab at column " + column + " of " + document);
        }
        return document.length();
    }

    public static long run(boolean fixed) {
        long characters = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            if (fixed) {
                PARSER.messages.clear();
            }
            characters += PARSER.parse("invoice\t" + id);
        }
        return characters;
    }
}
