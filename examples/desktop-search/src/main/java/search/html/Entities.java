package search.html;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Character references. Named ones beyond the few known here become a space. */
final class Entities {
    private static final Pattern REFERENCE = Pattern.compile("&(?:#(\\d{1,7})|#[xX](\\p{XDigit}{1,6})|(\\w{1,32}));");
    private static final Map<String, Character> NAMED =
            Map.of("amp", '&', "lt", '<', "gt", '>', "quot", '"', "apos", '\'');

    private Entities() {}

    static void decode(String source, StringBuilder text) {
        int copied = 0;
        if (source.indexOf('&') >= 0) {
            Matcher reference = REFERENCE.matcher(source);
            while (reference.find()) {
                text.append(source, copied, reference.start()).appendCodePoint(codePoint(reference));
                copied = reference.end();
            }
        }
        text.append(source, copied, source.length());
    }

    private static int codePoint(Matcher reference) {
        if (reference.group(3) != null) {
            return NAMED.getOrDefault(reference.group(3), ' ');
        }
        boolean isDecimal = reference.group(1) != null;
        int code = isDecimal ? Integer.parseInt(reference.group(1)) : Integer.parseInt(reference.group(2), 16);
        return Character.isValidCodePoint(code) ? code : ' ';
    }
}
