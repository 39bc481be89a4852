package corpus.leaks;

import corpus.Pace;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Each dialog listens for a change of theme, and still does once it is closed. */
public final class Listeners {
    private interface ThemeListener {
        void themeChanged(String theme);
    }

    private static final class Settings {
        private final List<ThemeListener> listeners = new CopyOnWriteArrayList<>();

        void setTheme(String theme) {
            listeners.forEach(listener -> listener.themeChanged(theme));
        }
    }

    private static final class Dialog implements ThemeListener {
        private final int[] pixels = new int[64];
        private String theme = "light";

        @Override
        public void themeChanged(String changed) {
            theme = changed;
        }

        int paint() {
            Arrays.fill(pixels, theme.length());
            return Arrays.stream(pixels).sum();
        }
    }

    public static long run(boolean fixed) {
        Settings settings = new Settings();
        long painted = 0;
        for (int opened = 0; opened < Pace.ROUNDS; opened++) {
            Dialog dialog = new Dialog();
            settings.listeners.add(dialog);
            if (opened == 3) {
                settings.setTheme("dark");
            }
            Pace.churn();
            painted += dialog.paint();
            if (fixed) {
                settings.listeners.remove(dialog);
            }
        }
        return painted;
    }
}
