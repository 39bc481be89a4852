package jheft.stubs;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** jdk.internal.vm.annotation.ForceInline. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ForceInline {
}
