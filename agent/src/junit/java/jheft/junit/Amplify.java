package jheft.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * Marks a test, in place of {@code @Test}, that is repeated on one instance with a heap scan after each round, and
 * that fails on what the amplifiers find. {@code @BeforeEach} and {@code @AfterEach} run once, around all the rounds.
 * No other test runs meanwhile, since its objects would be judged too.
 *
 * <p>The JVM must be started by {@code jheft amplify}, or with the options from {@code jheft jvm-args}.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(AmplifyExtension.class)
@ResourceLock(Resources.GLOBAL)
public @interface Amplify {
    /** The number of rounds, from 10 to 10,000. */
    int times() default 40;

    /** The kinds of finding that fail the test, as for {@code --fail-on}. */
    String[] failOn() default "leak";

    /** The highest virtual space overhead that passes, as for {@code --max-vso}. */
    double maxVso() default Double.POSITIVE_INFINITY;

    /** A file of accepted findings, as for {@code --baseline}, relative to the test's working folder. */
    String baseline() default "";
}
