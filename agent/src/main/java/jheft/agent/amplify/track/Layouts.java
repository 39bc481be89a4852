package jheft.agent.amplify.track;

import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jheft.agent.amplify.Barrier;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Globs;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Rules;
import jheft.agent.amplify.Vm;
import jheft.agent.amplify.rule.Context;
import jheft.stubs.ClassFields;
import jheft.stubs.Unsafe;

/** Describes each class once. Only {@link #markOffset} may be called without the tracker's lock. */
public final class Layouts {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Set<Class<?>> REMOTE =
            Set.of(Thread.class, ThreadGroup.class, ClassLoader.class, Class.class, Module.class);
    private static final Set<String> BUFFERS = Set.of("java.lang.StringBuilder", "java.lang.StringBuffer",
            "java.io.ByteArrayOutputStream", "java.io.CharArrayWriter", "java.nio.HeapByteBuffer");
    private static final String[] COLLECTION_LIBRARIES = {
        "com.google.common.c", "com.github.benmanes.caffeine.", "org.apache.commons.collections", "scala.collection.",
        "kotlin.collections.", "org.eclipse.collections.", "it.unimi.dsi.fastutil.", "io.vavr.collection.",
    };

    private final Code code;
    private final Rules rules;
    private final Instrumentation instrumentation;
    private final Set<String> unseen = new HashSet<>();
    private Layout[] all = new Layout[1024];
    private int count = 1;
    private int unseenRead = 1;

    public Layouts(Code code, Rules rules, Instrumentation instrumentation) {
        this.code = code;
        this.rules = rules;
        this.instrumentation = instrumentation;
    }

    public Layout of(Class<?> type) {
        int id = ((ClassFields) (Object) type).jheftLayout;
        return id != 0 ? all[id] : describe(type);
    }

    public Layout byId(int id) {
        return all[id];
    }

    public int count() {
        return count;
    }

    public Class<?>[] loadedClasses() {
        return instrumentation.getAllLoadedClasses();
    }

    public long bytesOf(Object object, Layout layout) {
        if (layout.elementBytes > 0) {
            return layout.arrayBytes(Array.getLength(object));
        }
        if (layout.bytes == 0 || object instanceof Class) {
            layout.bytes = instrumentation.getObjectSize(object);
        }
        if (layout.kind != Layout.Kind.STRING) {
            return layout.bytes;
        }
        Object characters = UNSAFE.getReference(object, layout.references[0].offset());
        return layout.bytes + (characters == null ? 0 : bytesOf(characters, of(byte[].class)));
    }

    /** Catches up with the methods that could not be instrumented. */
    public void findUnseen() {
        if (unseenRead == code.unseen().size()) {
            return;
        }
        while (unseenRead < code.unseen().size()) {
            unseen.add(code.unseen().get(unseenRead++));
        }
        for (int id = 1; id < count; id++) {
            all[id].unseen = isUnseen(all[id]);
        }
    }

    private boolean isUnseen(Layout layout) {
        return layout.origin != Origin.JDK && unseen.contains(layout.name)
                || layout.parent != null && layout.parent.unseen;
    }

    /** Negative unless the class has one mark, some state to access, and instrumented code. */
    public int markOffset(Class<?> type) {
        int offset = ((ClassFields) (Object) type).jheftMarkOffset;
        if (offset == 0) {
            offset = findMark(type);
            ((ClassFields) (Object) type).jheftMarkOffset = offset;
        }
        return offset;
    }

    private int findMark(Class<?> type) {
        String name = type.getName().replace('.', '/');
        if (type.isHidden() || !Vm.hasMark(name) || code.originOf(name, "") == Origin.FRAMEWORK) {
            return -1;
        }
        Class<?> marked = null;
        int marks = 0;
        int others = 0;
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            long[] fields = Vm.fieldsOf(each, false);
            int declared = fields == null ? 0 : fields.length;
            if (declared > 0 && Vm.describeField(each, fields[declared - 1]).equals(Barrier.MARK + ".I")) {
                marked = each;
                marks++;
            }
            others += declared;
        }
        return marks == 1 && others > 1 ? (int) UNSAFE.objectFieldOffset(marked, Barrier.MARK) : -1;
    }

    /** Returns false while the class is not linked. */
    public boolean findStatics(Class<?> type, Layout layout) {
        List<Field> declared = layout.statics == null ? Field.declaredBy(type, true) : null;
        if (declared != null) {
            List<Field> references = new ArrayList<>();
            for (Field field : declared) {
                if (field.isReference()) {
                    references.add(field);
                }
            }
            layout.statics = references.toArray(new Field[0]);
            layout.staticEdges = new Edge[references.size()];
            for (int i = 0; i < layout.statics.length; i++) {
                String label = layout.name + "." + layout.statics[i].name();
                layout.staticEdges[i] = new Edge(Edge.Kind.STATIC, label, layout, false);
            }
        }
        return layout.statics != null;
    }

    private Layout describe(Class<?> type) {
        Layout layout = new Layout();
        layout.parent = type.getSuperclass() == null ? null : of(type.getSuperclass());
        String name = type.getTypeName();
        int address = name.indexOf('/');
        layout.name = address < 0 ? name : name.substring(0, address).replaceFirst("\\$\\d+$", "");
        layout.location = type.isArray() ? ":" : Vm.locationOf(type);
        layout.origin = type.isArray() ? Origin.JDK : code.originOf(layout.name.replace('.', '/'), layout.location);
        layout.unseen = isUnseen(layout);
        layout.pushes = layout.origin == Origin.OWN && code.pushers().contains(layout.name)
                || layout.parent != null && layout.parent.pushes;
        layout.matchesType = matchTypes(type);
        boolean isCollection = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
        layout.isTransparent = layout.origin == Origin.JDK || type.isHidden() || layout.origin == Origin.LIBRARY
                && (isCollection || Code.startsWithAny(layout.name, COLLECTION_LIBRARIES));
        if (count == all.length) {
            all = Arrays.copyOf(all, 2 * count);
        }
        layout.id = count;
        all[count++] = layout;
        ((ClassFields) (Object) type).jheftLayout = layout.id;
        return layout;
    }

    /** The layout of an object's class. Most classes have no objects, so their fields are listed only here. */
    public Layout ofObject(Object object) {
        Layout layout = of(object.getClass());
        if (layout.slots == null) {
            describeInstances(object.getClass(), layout);
        }
        return layout;
    }

    private void describeInstances(Class<?> type, Layout layout) {
        layout.markOffset = markOffset(type);
        layout.showsEveryAccess = layout.markOffset > 0 && !(layout.origin == Origin.JDK && Code.isNode(layout.name));
        List<Layout.Slot> slots = new ArrayList<>();
        if (type.isArray()) {
            describeArray(type, layout);
        } else if (layout.origin != Origin.AGENT) {
            for (Class<?> each = type; each != null && each != Reference.class; each = each.getSuperclass()) {
                addSlots(each, layout, slots);
            }
            classify(type, layout);
        }
        List<Layout.Slot> references = new ArrayList<>();
        for (Layout.Slot slot : slots) {
            if (slot.edge() != null) {
                references.add(slot);
                layout.hasRemote |= slot.remote();
            }
        }
        layout.references = references.toArray(new Layout.Slot[0]);
        SizeFields.find(layout, slots);
        if (layout.kind == Layout.Kind.STRING) {
            ofObject(new byte[0]);
        }
        layout.slots = slots.toArray(new Layout.Slot[0]);
    }

    private static void describeArray(Class<?> type, Layout layout) {
        Class<?> component = type.getComponentType();
        layout.kind = component.isPrimitive() ? Layout.Kind.PRIMITIVES : Layout.Kind.REFERENCES;
        layout.elementBytes = UNSAFE.arrayIndexScale(type);
        layout.firstElement = ArrayBase.of(type);
        layout.holdsPayload = !component.getName().startsWith("java.util.") || component.getName().indexOf('$') < 0
                || component.isInterface();
    }

    private void addSlots(Class<?> declaring, Layout layout, List<Layout.Slot> slots) {
        Layout owner = of(declaring);
        List<Field> declared = Field.declaredBy(declaring, false);
        // A cleaner's list leads from any open stream to all the others.
        boolean remote = owner.origin == Origin.FRAMEWORK || owner.name.startsWith("jdk.internal.ref.");
        for (Class<?> each = declaring; each != null && owner.origin == Origin.JDK; each = each.getSuperclass()) {
            remote |= REMOTE.contains(each);
        }
        List<Field> rivals = new ArrayList<>(declared);
        rivals.addAll(Field.declaredBy(declaring, true));
        layout.showsEveryAccess &= declared.isEmpty()
                || owner.origin != Origin.FRAMEWORK && Vm.hasMark(owner.name.replace('.', '/'));
        for (Field field : declared) {
            long offset = field.offsetIn(declaring, rivals);
            if (field.name().equals(Barrier.MARK)) {
                layout.siteOffset = layout.siteOffset < 0 ? (int) offset : layout.siteOffset;
            } else if (offset >= 0) {
                boolean generic = field.descriptor().equals("Ljava/lang/Object;");
                String label = owner.name + "." + field.name();
                Edge edge = field.isReference() ? new Edge(Edge.Kind.FIELD, label, owner, generic) : null;
                Edge.Kind role = generic && owner.origin == Origin.JDK ? roleOf(field.name()) : Edge.Kind.FIELD;
                slots.add(new Layout.Slot(field.name(), field.descriptor().charAt(0), offset, edge, role, remote));
            }
        }
    }

    private static Edge.Kind roleOf(String field) {
        return switch (field) {
            case "key", "k", "k0" -> Edge.Kind.KEY;
            case "value", "val", "v", "v0" -> Edge.Kind.VALUE;
            case "item", "element", "e0", "e1" -> Edge.Kind.ELEMENT;
            default -> Edge.Kind.FIELD;
        };
    }

    private void classify(Class<?> type, Layout layout) {
        Class<?> jdkClass = type;
        while (of(jdkClass).origin != Origin.JDK) {
            jdkClass = jdkClass.getSuperclass();
        }
        boolean inUtil = jdkClass.getName().startsWith("java.util.") && layout.markOffset > 0;
        boolean isCollection = Collection.class.isAssignableFrom(jdkClass) || Map.class.isAssignableFrom(jdkClass);
        boolean isConcrete = !Modifier.isAbstract(jdkClass.getModifiers());
        if (type == String.class) {
            layout.kind = Layout.Kind.STRING;
        } else if (inUtil && isCollection && isConcrete && !EnumSet.class.isAssignableFrom(type)
                || BUFFERS.contains(jdkClass.getName())) {
            layout.kind = Layout.Kind.COLLECTION;
        }
        layout.isInner = inUtil && jdkClass != Object.class
                && (layout.kind == Layout.Kind.COLLECTION || type == jdkClass && !isCollection);
        layout.isSet = Set.class.isAssignableFrom(type);
        layout.isReference = Reference.class.isAssignableFrom(type);
    }

    private boolean[][] matchTypes(Class<?> type) {
        boolean[][] matches = new boolean[rules.amplifiers().length][];
        for (int i = 0; i < matches.length; i++) {
            Context[] contexts = rules.amplifiers()[i].shape().contexts();
            matches[i] = new boolean[contexts.length];
            for (int k = 0; k < contexts.length; k++) {
                matches[i][k] = contexts[k].types().equals("java.lang.Object") || isA(type, contexts[k].types());
            }
        }
        return matches;
    }

    private static boolean isA(Class<?> type, String patterns) {
        if (type == null) {
            return false;
        }
        boolean matches = Globs.matchesAny(patterns, type.getTypeName()) || isA(type.getSuperclass(), patterns);
        for (Class<?> face : type.getInterfaces()) {
            matches = matches || isA(face, patterns);
        }
        return matches;
    }
}
