package jheft.premain;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * The agent's entry point. Anything thrown from here would abort the JVM, and so would a class file that is too new,
 * so this class is compiled for Java 8 and reaches the rest by reflection.
 */
public final class Premain {
    private static final int OLDEST_JDK = 17;
    private static boolean started;

    private Premain() {
    }

    public static void premain(String options, Instrumentation instrumentation) {
        if (started) {
            return;
        }
        started = true;
        try {
            String version = System.getProperty("java.specification.version");
            if (version.startsWith("1.") || Integer.parseInt(version) < OLDEST_JDK) {
                warn("it needs JDK " + OLDEST_JDK + " or newer, and this is " + version);
                return;
            }
            // A loader of its own: what the JDK opens to the agent stays closed to the application.
            URL[] jar = {Premain.class.getProtectionDomain().getCodeSource().getLocation()};
            ClassLoader loader = new URLClassLoader(jar, null);
            Class.forName("jheft.agent.boot.Boot", true, loader)
                    .getMethod("start", String.class, Instrumentation.class)
                    .invoke(null, options, instrumentation);
        } catch (InvocationTargetException failure) {
            Throwable cause = failure.getCause();
            warn(cause instanceof IllegalArgumentException ? cause.getMessage() : cause.toString());
        } catch (Throwable failure) {
            warn(failure.toString());
        }
    }

    private static void warn(String cause) {
        System.err.println("jheft: the application runs without the agent: " + cause);
    }
}
