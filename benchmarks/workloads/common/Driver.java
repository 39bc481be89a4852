package workloads.common;

import java.util.Locale;

/** What every workload's main does: read the scale, do the work, print one line. */
public final class Driver {
    private static final double MAX_SCALE = 10_000;

    /** A fixed amount of work, proportional to the scale, that yields a checksum. */
    public interface Work {
        long run(double scale) throws Exception;
    }

    private Driver() {
    }

    public static void run(String name, String[] args, Work work) throws Exception {
        long start = System.nanoTime();
        double scale = args.length == 0 ? 1 : parseNumber(args[0]);
        if (args.length > 1 || !(scale > 0 && scale <= MAX_SCALE)) {
            System.err.printf(Locale.ROOT, "%s: bad scale \"%s\" (give one number above 0 and up to %.0f)%n",
                    name, String.join(" ", args), MAX_SCALE);
            System.exit(2);
        }
        // The libraries sort and format by the default locale, which would reach the checksum.
        Locale.setDefault(Locale.US);
        long checksum = work.run(scale);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(Locale.ROOT, "%s checksum=%016x seconds=%.3f%n", name, checksum, seconds);
    }

    /** The number of operations at this scale; at least one. */
    public static int scaled(int operations, double scale) {
        return Math.toIntExact(Math.max(1, Math.round(operations * scale)));
    }

    private static double parseNumber(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
