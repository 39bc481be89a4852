package com.chat.rooms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RoomTest {
    @Test
    void eachGuestHearsWhatIsSaid() throws InterruptedException {
        Room room = new Room();
        for (int visit = 0; visit < 200; visit++) {
            Guest guest = room.join("guest" + visit);
            room.say("welcome");
            assertEquals("guest" + visit + "> welcome", guest.screen());
            room.leave(guest);
        }
    }
}
