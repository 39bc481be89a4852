package jheft.agent.channel;

/**
 * The build points Py4J's logging here, where it is dropped. The real Logger would start java.util.logging before
 * the application has chosen its LogManager. Failures still reach the controller, as answers or a closed socket.
 */
public final class QuietLogger {
    private static final QuietLogger INSTANCE = new QuietLogger();

    private QuietLogger() {
    }

    public static QuietLogger getLogger(String name) {
        return INSTANCE;
    }

    public void setLevel(QuietLevel level) {
    }

    public void log(QuietLevel level, String message) {
    }

    public void log(QuietLevel level, String message, Throwable cause) {
    }

    public void warning(String message) {
    }

    public void info(String message) {
    }

    public void fine(String message) {
    }

    public void finer(String message) {
    }

    public void finest(String message) {
    }
}
