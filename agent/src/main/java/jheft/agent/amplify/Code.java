package jheft.agent.amplify;

import java.util.Arrays;
import java.util.List;

/** What is known about the program's code: its origins, its allocation sites and members, and what is not seen. */
public final class Code {
    private static final String[] FRAMEWORKS = {
        "org/junit/", "junit/", "org/opentest4j/", "org/testng/", "org/spockframework/", "jheft/junit/",
        "org/apache/maven/surefire/", "org/apache/maven/plugin/surefire/", "org/gradle/", "worker/org/gradle/",
        "com/intellij/rt/", "org/jacoco/", "org/mockito/", "net/bytebuddy/", "org/objenesis/", "org/assertj/",
        "org/hamcrest/",
    };

    private final String mainClass;
    private final String[] ownPackages;
    private volatile String mainLocation = "";
    private final Table<Site> sites = new Table<>(Barrier.SITE_MASK, null);
    private final Table<String> members = new Table<>(Integer.MAX_VALUE, "[]");
    private final Table<String> unseen = new Table<>(Integer.MAX_VALUE, null);
    private final Table<String> skipped = new Table<>(1000, null);
    private final Table<String> pushers = new Table<>(Integer.MAX_VALUE, "");
    private int places;

    public record Site(String owner, String method, int line, String location) {
    }

    /** Only grows, and is read without a lock. Entry 0 stands for all that did not fit. */
    public static final class Table<T> {
        private final int limit;
        private volatile Object[] entries = new Object[64];
        private volatile int size = 1;

        Table(int limit, T zeroth) {
            this.limit = limit;
            entries[0] = zeroth;
        }

        public synchronized int add(T entry) {
            if (size >= limit) {
                return 0;
            }
            if (size == entries.length) {
                entries = Arrays.copyOf(entries, 2 * size);
            }
            entries[size] = entry;
            return size++;
        }

        @SuppressWarnings("unchecked")
        public T get(int index) {
            return (T) entries[index < size ? index : 0];
        }

        public boolean contains(T entry) {
            for (int index = 1; index < size; index++) {
                if (entry.equals(get(index))) {
                    return true;
                }
            }
            return false;
        }

        public int size() {
            return size;
        }
    }

    Code(String mainClass, List<String> ownPackages) {
        this.mainClass = mainClass.replace('.', '/');
        this.ownPackages = ownPackages.toArray(new String[0]);
        for (int i = 0; i < this.ownPackages.length; i++) {
            this.ownPackages[i] = this.ownPackages[i].replace('.', '/');
        }
    }

    /** Takes no lock and touches no collection, since barriers call it. */
    public Origin originOf(String internalName, String location) {
        if (Vm.isJdk(internalName)) {
            return internalName.equals("java/lang/JheftBarrier") ? Origin.AGENT : Origin.JDK;
        }
        if (!Vm.hasMark(internalName)) {
            return Origin.AGENT;
        }
        if (startsWithAny(internalName, ownPackages)) {
            return Origin.OWN;
        }
        if (startsWithAny(internalName, FRAMEWORKS)) {
            return Origin.FRAMEWORK;
        }
        if (internalName.equals(mainClass) && !location.isEmpty()) {
            mainLocation = location;
        }
        boolean inFolder = location.startsWith("file:") && location.endsWith("/");
        return inFolder || location.equals(mainLocation) ? Origin.OWN : Origin.LIBRARY;
    }

    /** For a class of the JDK: its fields have no barriers, since a collection touches its own nodes all the time. */
    public static boolean isNode(String name) {
        return name.endsWith("Node") || name.endsWith("Entry");
    }

    public static boolean startsWithAny(String text, String... prefixes) {
        for (String prefix : prefixes) {
            if (text.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    public Table<Site> sites() {
        return sites;
    }

    /** Fields and methods, as in com.shop.Order.total. */
    public Table<String> members() {
        return members;
    }

    /** Binary names of the classes whose fields some uninstrumented method may access. */
    public Table<String> unseen() {
        return unseen;
    }

    /** The classes and methods that run uninstrumented, each with its reason. */
    public Table<String> skipped() {
        return skipped;
    }

    /** Binary names of the project's own classes that push onto an array. */
    public Table<String> pushers() {
        return pushers;
    }

    /** An index into the barrier's tables of steps. */
    public synchronized int newPlace() {
        return places++ & Barrier.TABLE_MASK;
    }
}
