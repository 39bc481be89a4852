// Containers with many elements, few of which are ever retrieved.

Context Everything {
    type = "java.lang.Object"; // home-made containers have no type in common
}

History Neglect {
    type = "boolean";
    size = 3; // scans running
}

Partition EachObject {
    kind = all;
    history = Neglect;
}

TObject Tracked {
    include = Everything;
    partition = EachObject;
}

Event on_reachedOnce(Object o) {
    if (!isContainer(o)) {
        return;
    }
    boolean neglected = size(o) >= 32 && retrieved(o) * 10 <= size(o);
    Neglect neglect = getHistory(o);
    neglect.update(neglected);
    if (!neglected) {
        // Also when it has shrunk: a drained queue no longer holds the elements that were retrieved.
        deamplify(o);
    } else if (neglect.isFull() && !neglect.contains(false)) {
        amplify(o);
    }
}
