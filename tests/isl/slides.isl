// Has every construct of the leak program on PerfBlower's slides, laid out as there.
Context UnderMain {
    sequence = "*,*.main,*";
    type = "java.lang.Object";
}

TObject Suspect{
    include = UnderMain;
    partition = Each;
    instance boolean touched =
        false; //kept for each object
}

History Touches {
    type = "boolean";
    size = 10; //scans
}

Partition Each {
    kind = all;
    history = Touches;
}

Event on_rw(Object o, Field f,
            Word w1, Word w2) {
    o.touched = true;
    deamplify(o);
}

Event on_reachedOnce(Object o) {
    Touches h = getHistory(o);
    h.update(o.touched);
    if(h.isFull()
        && !h.contains(true)) {
        amplify(o);
    }
}
