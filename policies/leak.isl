// Objects that stay reachable although nothing uses them. Those that also keep growing in number are a leak.

Context Everything {
    type = "java.lang.Object";
}

History Uses {
    type = "boolean";
    size = 3; // scans without a use
}

Partition EachObject {
    kind = all;
    history = Uses;
}

TObject Tracked {
    include = Everything;
    partition = EachObject;
    // Being made counts as a use. Then no access changes a new object, so objects need no tracking before a scan.
    instance boolean used = true;
}

Event on_rw(Object o) {
    o.used = true;
    deamplify(o);
}

Event on_reachedOnce(Object o) {
    Uses uses = getHistory(o);
    uses.update(o.used);
    o.used = false;
    if (uses.isFull() && !uses.contains(true)) {
        amplify(o);
    }
}
