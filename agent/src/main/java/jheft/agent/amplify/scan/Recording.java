package jheft.agent.amplify.scan;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.StringJoiner;
import jheft.agent.Json;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Vm;
import jheft.agent.amplify.track.Layout;
import jheft.agent.amplify.track.Tracker;

/** A file of scans, a line each, with only what has changed. Its reader is controller/jheft/amplify/scans.py. */
final class Recording {
    private static final int FORMAT = 1;
    private static final int FEWEST_OBJECTS = 4;
    private static final int FEWEST_ELEMENTS = 10;

    private final Path file;
    private final Tracker tracker;
    private final Code code;
    private final Census census;
    private final BitSet toldNodes = new BitSet();
    private final BitSet toldClasses = new BitSet();
    private final BitSet toldSites = new BitSet();
    private long[] toldRows = new long[0];
    private int toldSkipped = 1;
    private StringJoiner nodes;
    private StringJoiner classes;
    private StringJoiner sites;

    Recording(Path file, String hello, String test, Tracker tracker, Code code, Census census) throws IOException {
        this.file = file;
        this.tracker = tracker;
        this.code = code;
        this.census = census;
        StringJoiner names = list();
        for (int i = 0; i < census.penalties.length; i++) {
            names.add(Json.quoted(tracker.rules.amplifiers()[i].shape().name()));
        }
        append(file, heading(hello).text("test", test).raw("amplifiers", names.toString())
                .flag("counts", tracker.rules.counts()));
    }

    static Json heading(String hello) {
        return new Json().text("type", "scans").number("format", FORMAT).raw("hello", hello);
    }

    static void append(Path file, Json line) throws IOException {
        // Not a channel, which an interrupt would close.
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    Path file() {
        return file;
    }

    void problem(String text) throws IOException {
        append(file, new Json().text("type", "problem").text("text", text));
    }

    /** {@code line} has the type and the times. */
    void write(Json line) throws IOException {
        nodes = list();
        classes = list();
        sites = list();
        StringJoiner rows = list();
        toldRows = Arrays.copyOf(toldRows, census.paths.count());
        // Children first: the judge also needs the counts of all that lie above a node that matters.
        for (int id = toldRows.length - 1; id >= 0; id--) {
            Node node = census.paths.byId(id);
            if (node.edge != null && (toldNodes.get(id) || matters(node))) {
                addRow(node, rows);
            }
        }
        StringJoiner skipped = list();
        while (toldSkipped < code.skipped().size()) {
            skipped.add(Json.quoted(code.skipped().get(toldSkipped++)));
        }
        append(file, line.number("live_bytes", census.liveBytes).number("live_objects", census.liveObjects)
                .raw("penalties", Arrays.toString(census.penalties)).raw("skipped", skipped.toString())
                .raw("classes", classes.toString()).raw("sites", sites.toString()).raw("nodes", nodes.toString())
                .raw("rows", rows.toString()));
    }

    private boolean matters(Node node) {
        boolean matters = node.all.objects >= FEWEST_OBJECTS || node.fill >= FEWEST_ELEMENTS;
        for (int i = 0; i < node.amplified.length; i++) {
            // Nearly every lone object is stale, and one object is no leak.
            matters |= node.amplified[i] != null && !tracker.rules.amplifiers()[i].shape().name().equals("leak");
        }
        return matters;
    }

    private void addRow(Node node, StringJoiner rows) {
        Tally all = node.all;
        long[] row = {
            node.id, all.objects, all.bytes, node.retainedBytes, node.fill, node.died, node.retrieved, node.reads,
            node.writes, classId(all.layout()), siteId(all.site),
        };
        for (int i = 0; i < node.amplified.length; i++) {
            Tally tally = node.amplified[i];
            if (tally != null) {
                long[] part = {
                    i, tally.objects, tally.bytes, tally.penalty, tally.refuted,
                    classId(tally.layout()), siteId(tally.site),
                };
                row = Arrays.copyOf(row, row.length + part.length);
                System.arraycopy(part, 0, row, row.length - part.length, part.length);
            }
        }
        long hash = 0;
        for (long value : row) {
            hash = (Long.rotateLeft(hash, 23) ^ value) * 0x9e3779b97f4a7c15L | 1;
        }
        if (toldRows[node.id] != hash) {
            toldRows[node.id] = hash;
            define(node);
            rows.add(Arrays.toString(row));
        }
    }

    private void define(Node node) {
        if (node.edge == null || toldNodes.get(node.id)) {
            return;
        }
        toldNodes.set(node.id);
        define(node.parent);
        nodes.add(new Json().number("id", node.id).number("parent", node.parent.edge == null ? -1 : node.parent.id)
                .flag("cut", node.parent == census.paths.cut).text("kind", lowerCase(node.edge.kind))
                .text("label", node.edge.label).number("owner", classId(node.edge.owner.id))
                .flag("generic", node.edge.generic).number("object_class", classId(node.all.layout())).toString());
    }

    private int classId(int id) {
        if (id != 0 && !toldClasses.get(id)) {
            toldClasses.set(id);
            Layout layout = tracker.layouts.byId(id);
            String feature = layout.origin == Origin.JDK ? "" : Vm.featureOf(layout.name, "", layout.location);
            classes.add(new Json().number("id", id).text("name", layout.name).text("origin", lowerCase(layout.origin))
                    .flag("transparent", layout.isTransparent).text("feature", feature).toString());
        }
        return id;
    }

    private int siteId(int id) {
        Code.Site site = code.sites().get(id);
        if (site != null && !toldSites.get(id)) {
            toldSites.set(id);
            String owner = site.owner().replace('/', '.');
            sites.add(new Json().number("id", id)
                    .text("name", owner + "." + site.method() + (site.line() > 0 ? ":" + site.line() : ""))
                    .text("feature", Vm.featureOf(owner, site.method(), site.location())).toString());
        }
        return site == null ? 0 : id;
    }

    private static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static StringJoiner list() {
        return new StringJoiner(",", "[", "]");
    }
}
