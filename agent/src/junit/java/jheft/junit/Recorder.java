package jheft.junit;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.ReflectionSupport;

/** The agent's side of a test. It is reached by reflection, since it exists only while amplifiers run. */
final class Recorder {
    private final Method control;

    private Recorder(Method control) {
        this.control = control;
    }

    static Recorder ofThisJvm() {
        try {
            return new Recorder(
                    Class.forName("java.lang.JheftBarrier").getMethod("control", String.class, String.class));
        } catch (ClassNotFoundException absent) {
            throw new ExtensionConfigurationException("@Amplify: no amplifier runs in this JVM; start the build with"
                    + " `jheft amplify -- COMMAND`, or give the test JVM the options from `jheft jvm-args`");
        } catch (NoSuchMethodException changed) {
            throw new ExtensionConfigurationException("@Amplify: jheft-junit does not fit this JVM's agent; run"
                    + " `jheft jar --install`, and depend on the version that it names", changed);
        }
    }

    void begin(String test) {
        String refusal = ask("begin", test);
        if (refusal != null) {
            throw new IllegalStateException("@Amplify: cannot record " + test + ": " + refusal);
        }
    }

    void scan() {
        ask("scan", null);
    }

    /** Returns the path of the recorded scans. */
    String end() {
        return ask("end", null);
    }

    /** The interpreter that has the agent's own release of jheft. */
    String python() {
        return ask("python", null);
    }

    private String ask(String request, String argument) {
        return (String) ReflectionSupport.invokeMethod(control, null, request, argument);
    }
}
