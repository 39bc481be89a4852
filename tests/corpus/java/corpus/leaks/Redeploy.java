package corpus.leaks;

import corpus.Pace;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** An undeployed plugin stays registered, and with it its class and class loader. */
public final class Redeploy {
    private static final List<IntUnaryOperator> REGISTERED = new ArrayList<>();

    private static final class PluginLoader extends ClassLoader {
        IntUnaryOperator deploy(byte[] code) throws ReflectiveOperationException {
            return (IntUnaryOperator) defineClass(null, code, 0, code.length).getConstructor().newInstance();
        }
    }

    public static long run(boolean fixed) throws IOException, ReflectiveOperationException {
        byte[] code;
        try (InputStream in = Redeploy.class.getResourceAsStream("Plugin.class")) {
            code = in.readAllBytes();
        }
        long total = 0;
        for (int version = 0; version < Pace.ROUNDS; version++) {
            IntUnaryOperator plugin = new PluginLoader().deploy(code);
            REGISTERED.add(plugin);
            total += plugin.applyAsInt(version);
            Pace.sleep();
            if (fixed) {
                REGISTERED.remove(plugin);
            }
        }
        return total;
    }
}
