package search.util;

import java.util.Locale;

/** Steps through the words of a text: its runs of letters and digits. */
public final class Words {
    private final String text;
    private int start;
    private int end;

    public Words(String text, int offset) {
        this.text = text;
        this.end = offset;
    }

    public boolean advance() {
        start = end;
        while (start < text.length() && !Character.isLetterOrDigit(text.charAt(start))) {
            start++;
        }
        end = start;
        while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
            end++;
        }
        return end > start;
    }

    public int start() {
        return start;
    }

    public String term() {
        return text.substring(start, end).toLowerCase(Locale.ROOT);
    }

    /** Up to {@code length} characters from {@code offset} on, as one line that is safe to print. */
    public static String excerpt(String text, int offset, int length) {
        StringBuilder line = new StringBuilder(length);
        boolean afterGap = true;
        for (int i = offset; i < text.length() && line.length() < length; i++) {
            char c = text.charAt(i);
            boolean isGap = Character.isISOControl(c) || Character.isSpaceChar(c);
            if (!isGap || !afterGap) {
                line.append(isGap ? ' ' : c);
            }
            afterGap = isGap;
        }
        return line.toString().stripTrailing();
    }
}
