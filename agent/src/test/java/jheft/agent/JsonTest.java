package jheft.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void textStaysTextAndNullsAreLeftOut() {
        Json json = new Json().text("gone", null).text("main", "a\"\\\n").number("pid", 7).raw("absent", null);
        assertEquals("{\"main\":\"a\\\"\\\\\\u" + "000a\",\"pid\":7}", json.toString());
    }
}
