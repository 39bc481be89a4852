package jheft.agent.amplify.scan;

/** Some of the objects at one node in one scan, with the class and the site that most of them have. */
final class Tally {
    long objects;
    long bytes;
    long penalty;
    int layout;
    int site;
    /** How many ever lost a penalty here. It is not cleared. */
    long refuted;
    private int layoutLead;
    private int siteLead;

    void clear() {
        objects = 0;
        bytes = 0;
        penalty = 0;
        layoutLead = 0;
        siteLead = 0;
    }

    /** Boyer and Moore's majority vote. */
    void add(long size, int itsLayout, int itsSite) {
        objects++;
        bytes += size;
        layout = layoutLead == 0 ? itsLayout : layout;
        layoutLead += layout == itsLayout ? 1 : -1;
        if (itsSite != 0) {
            site = siteLead == 0 ? itsSite : site;
            siteLead += site == itsSite ? 1 : -1;
        }
    }
}
