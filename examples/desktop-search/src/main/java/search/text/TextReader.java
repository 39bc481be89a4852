package search.text;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import search.util.Document;
import search.util.DocumentReader;
import search.util.FileText;
import search.util.Words;

/** Plain text files. The first line that has a word serves as the title. */
public final class TextReader implements DocumentReader {
    private static final int TITLE_LENGTH = 60;

    @Override
    public Optional<Document> read(Path file) throws IOException {
        if (FileText.isHtml(file)) {
            return Optional.empty();
        }
        return FileText.read(file).map(text -> new Document(file, title(text), text, text.length()));
    }

    private static String title(String text) {
        Words words = new Words(text, 0);
        words.advance();
        int lineEnd = text.indexOf('\n', words.start());
        return Words.excerpt(text.substring(words.start(), lineEnd < 0 ? text.length() : lineEnd), 0, TITLE_LENGTH);
    }
}
