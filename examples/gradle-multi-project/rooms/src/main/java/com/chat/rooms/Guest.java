package com.chat.rooms;

public final class Guest {
    private final String name;
    private String screen = "";

    Guest(String name) {
        this.name = name;
    }

    void hear(String line) {
        screen = name + "> " + line;
    }

    public String screen() {
        return screen;
    }
}
