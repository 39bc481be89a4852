// Objects that the program fills in and keeps, but never looks at.

Context Application {
    type = "shop.*"; // your own packages
}

TObject Record {
    include = Application;
    instance boolean written = false;
    instance boolean read = false;
}

Event on_write(Object o) {
    o.written = true;
}

Event on_read(Object o) {
    o.read = true;
    deamplify(o);
}

Event on_reachedOnce(Object o) {
    // A young object may be read yet.
    if (o.written && !o.read && age(o) >= 2) {
        amplify(o);
    }
}
