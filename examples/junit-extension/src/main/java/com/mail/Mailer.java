package com.mail;

import java.util.ArrayList;
import java.util.List;

public final class Mailer {
    private static final boolean FIXED = Boolean.getBoolean("fixed");

    private final List<Draft> drafts = new ArrayList<>();

    public record Draft(String to, String text) {
    }

    public Draft compose(String to, String text) {
        Draft draft = new Draft(to, text);
        drafts.add(draft);
        return draft;
    }

    /** Returns the message as it went out. */
    public String send(Draft draft) {
        if (FIXED) {
            drafts.remove(draft);
        }
        return "To: " + draft.to() + "\n\n" + draft.text();
    }
}
