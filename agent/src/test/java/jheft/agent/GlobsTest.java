package jheft.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import jheft.agent.amplify.Globs;
import org.junit.jupiter.api.Test;

class GlobsTest {
    @Test
    void aStarIsAnyText() {
        Random random = new Random(5);
        for (int round = 0; round < 5000; round++) {
            String pattern = "a" + word(random, "ab*");
            String text = word(random, "ab");
            assertEquals(text.matches(pattern.replace("*", ".*")), Globs.matchesAny("x," + pattern, text), pattern);
        }
    }

    @Test
    void aLoneStarIsAnyNumberOfCalls() {
        List<String> calls = List.of("shop.Main.main", "shop.Api.checkout", "shop.Order.of");
        assertTrue(Globs.matchesSequence("*,*.main,*", calls));
        assertTrue(Globs.matchesSequence("*.main,*,*.checkout,*,*.of", calls));
        assertFalse(Globs.matchesSequence("*.main,*.of", calls));
        assertFalse(Globs.matchesSequence("*,*.checkout", calls));
    }

    private static String word(Random random, String letters) {
        StringBuilder word = new StringBuilder();
        for (int length = random.nextInt(6); length > 0; length--) {
            word.append(letters.charAt(random.nextInt(letters.length())));
        }
        return word.toString();
    }
}
