package search.index;

import search.util.IntList;

/** Where one term occurs. Each entry is a document, with the positions of the term among that document's words. */
public final class Postings {
    private final IntList documents = new IntList();
    private final IntList firstPositions = new IntList();
    private final IntList positions = new IntList();

    Postings() {}

    void add(int document, int position) {
        if (entries() == 0 || document(entries() - 1) != document) {
            documents.add(document);
            firstPositions.add(positions.size());
        }
        positions.add(position);
    }

    public int entries() {
        return documents.size();
    }

    /** Negative if the document lacks the term. */
    public int entryOf(int document) {
        return documents.find(document, 0, entries());
    }

    public int document(int entry) {
        return documents.get(entry);
    }

    public int frequency(int entry) {
        return end(entry) - firstPositions.get(entry);
    }

    public int position(int entry, int occurrence) {
        return positions.get(firstPositions.get(entry) + occurrence);
    }

    public boolean occursAt(int entry, int position) {
        return positions.find(position, firstPositions.get(entry), end(entry)) >= 0;
    }

    private int end(int entry) {
        return entry + 1 < entries() ? firstPositions.get(entry + 1) : positions.size();
    }
}
