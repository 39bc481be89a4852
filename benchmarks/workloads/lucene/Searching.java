package workloads.lucene;

import java.io.IOException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.IntField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import workloads.common.Checksum;
import workloads.common.Parallel;
import workloads.common.Prose;

/** The second phase: only the index is live, and each query leaves short-lived garbage. */
final class Searching {
    private static final int HITS_PER_PAGE = 10;

    private Searching() {
    }

    static long run(Directory directory, int queries) throws Exception {
        try (Analyzer analyzer = new StandardAnalyzer(); DirectoryReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            return Parallel.sum(queries, number -> firstPage(searcher, query(new Prose(number), analyzer)));
        }
    }

    private static Query query(Prose prose, Analyzer analyzer) throws ParseException {
        String text = switch (prose.between(1, 10)) {
            case 1, 2 -> prose.word();
            case 3, 4, 5 -> prose.words(2, 4);
            case 6, 7 -> prose.word() + " AND " + prose.word();
            case 8 -> '"' + prose.words(2, 2) + '"';
            case 9 -> "title:" + prose.word() + "*";
            default -> "title:" + prose.word() + "~1";
        };
        Query query = new QueryParser("body", analyzer).parse(text);
        if (prose.between(1, 5) > 1) {
            return query;
        }
        int since = prose.between(Indexing.FIRST_YEAR, Indexing.LAST_YEAR);
        return new BooleanQuery.Builder()
                .add(query, Occur.MUST)
                .add(IntField.newRangeQuery("year", since, Indexing.LAST_YEAR), Occur.FILTER)
                .build();
    }

    private static long firstPage(IndexSearcher searcher, Query query) throws IOException {
        Checksum checksum = new Checksum();
        StoredFields fields = searcher.storedFields();
        for (ScoreDoc hit : searcher.search(query, HITS_PER_PAGE).scoreDocs) {
            checksum.add(fields.document(hit.doc).get("title"));
        }
        return checksum.value();
    }
}
