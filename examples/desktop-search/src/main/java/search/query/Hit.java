package search.query;

/** One line of a result page. */
record Hit(int document, double score, String snippet) {}
