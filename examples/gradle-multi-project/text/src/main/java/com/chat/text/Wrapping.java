package com.chat.text;

import java.util.ArrayList;
import java.util.List;

public final class Wrapping {
    private Wrapping() {
    }

    /** Breaks at spaces. A word longer than the width gets a line to itself. */
    public static List<String> lines(String message, int width) {
        List<String> lines = new ArrayList<>();
        for (String word : message.split(" ")) {
            int last = lines.size() - 1;
            if (last >= 0 && lines.get(last).length() + 1 + word.length() <= width) {
                lines.set(last, lines.get(last) + " " + word);
            } else {
                lines.add(word);
            }
        }
        return lines;
    }
}
