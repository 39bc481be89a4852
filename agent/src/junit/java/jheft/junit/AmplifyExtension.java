package jheft.junit;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs the rounds of an {@link Amplify} test. */
final class AmplifyExtension implements InvocationInterceptor {
    private static final int FEWEST_ROUNDS = 10;
    private static final int MOST_ROUNDS = 10_000;

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Method test = call.getExecutable();
        Amplify settings = AnnotationSupport.findAnnotation(test, Amplify.class).orElseThrow();
        if (settings.times() < FEWEST_ROUNDS || settings.times() > MOST_ROUNDS) {
            throw new ExtensionConfigurationException("@Amplify: times is " + settings.times()
                    + "; give from " + FEWEST_ROUNDS + " to " + MOST_ROUNDS + " rounds");
        }
        Gate gate = new Gate(settings);
        Object instance = context.getRequiredTestInstance();
        Object[] arguments = call.getArguments().toArray();

        Recorder recorder = Recorder.ofThisJvm();
        recorder.begin(call.getTargetClass().getName() + "." + test.getName());
        String scans;
        try {
            // JUnit lets an invocation proceed only once.
            invocation.proceed();
            recorder.scan();
            for (int round = 1; round < settings.times(); round++) {
                ReflectionSupport.invokeMethod(test, instance, arguments);
                recorder.scan();
            }
        } finally {
            scans = recorder.end();
        }
        gate.check(recorder.python(), scans);
    }
}
