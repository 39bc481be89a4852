package com.mail;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jheft.junit.Amplify;

class MailerTest {
    private final Mailer mailer = new Mailer();

    @Amplify(times = 40, failOn = "leak")
    void sendingLeavesNothingBehind() {
        assertEquals("To: ada\n\nHello", mailer.send(mailer.compose("ada", "Hello")));
    }
}
