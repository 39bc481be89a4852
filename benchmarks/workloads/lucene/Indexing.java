package workloads.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.IntField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;
import workloads.common.Prose;

/** The first phase: the corpus and the writer's buffers are live. */
final class Indexing {
    static final int FIRST_YEAR = 1980;
    static final int LAST_YEAR = 2020;
    private static final int ARTICLES_PER_SEGMENT = 20_000;

    private Indexing() {
    }

    static void run(Directory directory, int articles, long seed) throws IOException {
        List<Document> corpus = corpus(articles, new Prose(seed));
        try (Analyzer analyzer = new StandardAnalyzer();
                IndexWriter writer = new IndexWriter(directory, configuration(analyzer))) {
            for (Document article : corpus) {
                writer.addDocument(article);
            }
            writer.forceMerge(1);
        }
    }

    /** Flushing and merging by count, not by bytes, gives the same document order on every JVM. */
    private static IndexWriterConfig configuration(Analyzer analyzer) {
        return new IndexWriterConfig(analyzer)
                .setMaxBufferedDocs(ARTICLES_PER_SEGMENT)
                .setRAMBufferSizeMB(IndexWriterConfig.DISABLE_AUTO_FLUSH)
                .setMergePolicy(new LogDocMergePolicy())
                .setMergeScheduler(new SerialMergeScheduler());
    }

    private static List<Document> corpus(int articles, Prose prose) {
        List<Document> corpus = new ArrayList<>();
        for (int i = 0; i < articles; i++) {
            Document article = new Document();
            article.add(new TextField("title", prose.words(3, 10), Store.YES));
            article.add(new TextField("body", prose.words(50, 300), Store.NO));
            article.add(new IntField("year", prose.between(FIRST_YEAR, LAST_YEAR), Store.YES));
            corpus.add(article);
        }
        return corpus;
    }
}
