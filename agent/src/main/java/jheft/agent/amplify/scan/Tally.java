package jheft.agent.amplify.scan;

import jheft.agent.amplify.track.Layout;

/** Some of the objects at one node in one scan, with the class and the site that most of them have. */
final class Tally {
    long objects;
    long bytes;
    long penalty;
    int site;
    /** How many ever lost a penalty here. It is not cleared. */
    long refuted;
    private Layout leader;
    private Layout firstByName;
    private Layout latest;
    private int layoutLead;
    private int siteLead;

    void clear() {
        objects = 0;
        bytes = 0;
        penalty = 0;
        layoutLead = 0;
        latest = null;
        siteLead = 0;
    }

    /** Boyer and Moore's majority vote. */
    void add(long size, Layout itsLayout, int itsSite) {
        objects++;
        bytes += size;
        leader = layoutLead == 0 ? itsLayout : leader;
        layoutLead += leader == itsLayout ? 1 : -1;
        if (latest == null || itsLayout != latest && itsLayout.name.compareTo(firstByName.name) < 0) {
            firstByName = itsLayout;
        }
        latest = itsLayout;
        if (itsSite != 0) {
            site = siteLead == 0 ? itsSite : site;
            siteLead += site == itsSite ? 1 : -1;
        }
    }

    /** Without a clear majority the vote depends on the walk's order, and a baseline needs one name every time. */
    int layout() {
        return leader == null ? 0 : (2L * layoutLead > objects || objects == 0 ? leader : firstByName).id;
    }
}
