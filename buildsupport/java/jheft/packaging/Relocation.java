package jheft.packaging;

import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Moves Py4J under our own package, so that it cannot clash with a copy that the application ships. */
final class Relocation extends Remapper {
    static final Relocation OF_AGENT = new Relocation(Map.of());

    /** Py4J also loses java.util.logging: starting that would take the choice of LogManager from the application. */
    static final Relocation OF_LIBRARY = new Relocation(Map.of(
            "java/util/logging/Logger", "jheft/agent/channel/QuietLogger",
            "java/util/logging/Level", "jheft/agent/channel/QuietLevel"));

    private final Map<String, String> substitutes;

    private Relocation(Map<String, String> substitutes) {
        super(Opcodes.ASM9);
        this.substitutes = substitutes;
    }

    /** Py4J names none of its classes in a string, so constants need no rewriting. */
    @Override
    public String map(String name) {
        return name.startsWith("py4j/") ? "jheft/shaded/" + name : substitutes.getOrDefault(name, name);
    }

    byte[] rewrite(byte[] classFile) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classFile).accept(new ClassRemapper(writer, this), 0);
        return writer.toByteArray();
    }
}
