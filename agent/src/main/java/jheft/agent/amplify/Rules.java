package jheft.agent.amplify;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import jheft.agent.amplify.rule.Amplifier;
import jheft.agent.amplify.rule.Context;

/** The amplifiers that run, and what they need between them. */
public final class Rules {
    private final Amplifier[] amplifiers;
    private final int needs;
    private final boolean counts;

    private Rules(Amplifier[] amplifiers, boolean counts) {
        this.amplifiers = amplifiers;
        this.counts = counts;
        int all = counts ? Amplifier.BIRTH | Amplifier.EVERY_ACCESS : 0;
        for (Amplifier amplifier : amplifiers) {
            all |= amplifier.shape().needs();
        }
        needs = all;
    }

    static Rules load(Path folder, List<String> classNames, boolean counts)
            throws IOException, ReflectiveOperationException {
        Amplifier[] amplifiers = new Amplifier[classNames.size()];
        URL[] place = {folder.toFile().toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader(place, Rules.class.getClassLoader())) {
            for (int i = 0; i < amplifiers.length; i++) {
                amplifiers[i] = (Amplifier) loader.loadClass(classNames.get(i)).getConstructor().newInstance();
            }
        }
        return new Rules(amplifiers, counts);
    }

    public Amplifier[] amplifiers() {
        return amplifiers;
    }

    public boolean need(int what) {
        return (needs & what) != 0;
    }

    /** Whether the user asked for every object's reads and writes. */
    public boolean counts() {
        return counts;
    }

    public boolean watchCallsOf(String method) {
        for (Amplifier amplifier : amplifiers) {
            if (watchesCallsOf(amplifier, method)) {
                return true;
            }
        }
        return false;
    }

    public static boolean watchesCallsOf(Amplifier amplifier, String method) {
        if ((amplifier.shape().needs() & Amplifier.CALLS) != 0) {
            for (Context context : amplifier.shape().contexts()) {
                if (!context.excludes() && Globs.matchesAny(context.methods(), method)) {
                    return true;
                }
            }
        }
        return false;
    }
}
