// Containers that stay empty, or fill little of their capacity. The penalty is the room that they waste.

Context Everything {
    type = "java.lang.Object"; // home-made containers have no type in common
}

History Waste {
    type = "boolean";
    size = 3; // scans running
}

Partition EachObject {
    kind = all;
    history = Waste;
}

TObject Tracked {
    include = Everything;
    partition = EachObject;
    instance boolean written = true;
}

Event on_write(Object o) {
    o.written = true;
}

Event on_reachedOnce(Object o) {
    if (!isContainer(o)) {
        return;
    }
    // A queue that is filled and drained all the time is empty at most scans.
    boolean wasteful = size(o) == 0 ? !o.written : size(o) * 8 <= capacity(o) && spareBytes(o) >= 128;
    o.written = false;
    Waste waste = getHistory(o);
    waste.update(wasteful);
    if (!wasteful) {
        deamplify(o);
    } else if (waste.isFull() && !waste.contains(false)) {
        amplify(o, spareBytes(o));
    }
}
