package search.html;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import search.util.Document;
import search.util.DocumentReader;
import search.util.FileText;
import search.util.Words;

/** HTML files: their title, and the text that a browser would show. */
public final class HtmlReader implements DocumentReader {
    private static final int TITLE_LENGTH = 60;

    @Override
    public Optional<Document> read(Path file) throws IOException {
        return FileText.isHtml(file) ? FileText.read(file).map(html -> parse(file, html)) : Optional.empty();
    }

    private static Document parse(Path file, String html) {
        StringBuilder text = new StringBuilder();
        String title = file.getFileName().toString();
        int at = 0;
        while (at < html.length()) {
            int tag = find(html, "<", at);
            Entities.decode(html.substring(at, tag), text);
            text.append(' ');
            if (html.startsWith("<!--", tag)) {
                at = find(html, "-->", tag) + "-->".length();
                continue;
            }
            at = find(html, ">", tag) + 1;
            String name = tagName(html, tag);
            if (name.equals("script") || name.equals("style")) {
                at = find(html, "</" + name, at);
            } else if (name.equals("title") && at < html.length()) {
                StringBuilder decoded = new StringBuilder();
                Entities.decode(html.substring(at, find(html, "<", at)), decoded);
                title = decoded.toString();
            }
        }
        return new Document(file, Words.excerpt(title, 0, TITLE_LENGTH), text.toString(), html.length());
    }

    /** Empty for a closing tag. */
    private static String tagName(String html, int tag) {
        int start = Math.min(tag + 1, html.length());
        int end = start;
        while (end < html.length() && Character.isLetterOrDigit(html.charAt(end))) {
            end++;
        }
        return html.substring(start, end).toLowerCase(Locale.ROOT);
    }

    /** Ignores letter case. Gives the end of the page for what is missing, which closes whatever was left open. */
    private static int find(String html, String wanted, int from) {
        for (int at = html.indexOf(wanted.charAt(0), from); at >= 0; at = html.indexOf(wanted.charAt(0), at + 1)) {
            if (html.regionMatches(true, at, wanted, 0, wanted.length())) {
                return at;
            }
        }
        return html.length();
    }
}
