// Objects with a method that keeps working out the same result.

Context Builders {
    type = "shop.*";
    methods = "shop.*.build*, shop.*.compute*"; // not getters, which are meant to repeat themselves
}

History Results {
    type = "Word";
    size = 10;
}

Partition EachObject {
    kind = all;
    history = Results;
}

TObject Builder {
    include = Builders;
    partition = EachObject;
}

// The result is a fingerprint of what was returned, so a new object with the same contents repeats the last one.
Event on_call(Object o, Method m, Word result) {
    Results results = getHistory(o);
    results.update(result);
    if (!results.allEqual()) {
        deamplify(o);
    } else if (results.isFull()) {
        amplify(o, 64); // for each call that was not needed
    }
}
