package search.query;

import java.util.List;

/** What a user asks for, in lower case. */
record Query(Kind kind, List<String> terms) {
    enum Kind {
        /** Any of the terms. */
        TERMS,
        /** All the terms, in a row. */
        PHRASE,
        /** Any word that starts with the one term. */
        PREFIX
    }

    @Override
    public String toString() {
        String words = String.join(" ", terms);
        return switch (kind) {
            case TERMS -> words;
            case PHRASE -> '"' + words + '"';
            case PREFIX -> words + '*';
        };
    }
}
