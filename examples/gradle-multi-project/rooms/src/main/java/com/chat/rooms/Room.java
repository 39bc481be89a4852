package com.chat.rooms;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public final class Room {
    private static final boolean FIXED = Boolean.getBoolean("fixed");
    private static final long HANDSHAKE_MILLIS = 15;

    private final Set<Guest> present = new HashSet<>();
    private final List<Guest> warnOnClosing = new ArrayList<>();

    public Guest join(String name) throws InterruptedException {
        Thread.sleep(HANDSHAKE_MILLIS);
        Guest guest = new Guest(name);
        present.add(guest);
        warnOnClosing.add(guest);
        return guest;
    }

    public void say(String line) {
        present.forEach(guest -> guest.hear(line));
    }

    public void leave(Guest guest) {
        present.remove(guest);
        if (FIXED) {
            warnOnClosing.remove(guest);
        }
    }

    public void close() {
        warnOnClosing.forEach(guest -> guest.hear("the room is closing"));
    }
}
