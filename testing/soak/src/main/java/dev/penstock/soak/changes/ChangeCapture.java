package dev.penstock.soak.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Repeater;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.SharedWarehouse;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.Row;
import dev.penstock.testservers.Cloud;
import dev.penstock.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Runs {@code examples/cdc} on two nodes while they are killed, and holds its tables to the {@link ChangeFeed}'s model.
 * The example would forgive a change that came twice, so two more tasks would not: one logs each change, and one
 * mirrors the current table through a standard stream.
 */
public final class ChangeCapture {
    private static final String WITNESSES = """
            CREATE TABLE logged (seq INT);
            CREATE STREAM to_log ON TABLE product_changes APPEND_ONLY = TRUE;
            CREATE TABLE mirror (row_id VARCHAR, id INT, name VARCHAR, category VARCHAR, price NUMBER(8,2));
            CREATE STREAM to_mirror ON TABLE products;
            """;
    private static final String WITNESS_TASKS = """
              log_changes:
                when: SYSTEM$STREAM_HAS_DATA('to_log')
                sql: INSERT INTO logged SELECT seq FROM to_log
              mirror_products:
                when: SYSTEM$STREAM_HAS_DATA('to_mirror')
                sql: |
                  BEGIN
                    DELETE FROM mirror USING to_mirror s WHERE row_id = s.METADATA$ROW_ID AND s.METADATA$ACTION = 'DELETE';
                    INSERT INTO mirror SELECT METADATA$ROW_ID, id, name, category, price FROM to_mirror WHERE METADATA$ACTION = 'INSERT';
                  END
            """;
    /** The products in which the two tables differ, though one run changes both. */
    private static final String TORN = """
            WITH latest AS (SELECT id, name FROM product_history WHERE valid_to IS NULL AND op <> 'D')
            SELECT COUNT(*) FROM latest FULL JOIN products p ON latest.id = p.id WHERE latest.name IS DISTINCT FROM p.name""";

    private static final String BUSY =
            "SELECT SYSTEM$STREAM_HAS_DATA('new_changes') OR SYSTEM$STREAM_HAS_DATA('to_log') OR SYSTEM$STREAM_HAS_DATA('to_mirror')";
    private static final int PAUSE_MILLIS = 200;

    private final Path example;
    private final int kills;
    private final SplittableRandom random;
    private final SplittableRandom sending;
    private final ChangeFeed feed;
    /** Files that have been written at the source, and not landed yet. */
    private final List<List<ChangeFeed.Change>> underWay = new ArrayList<>();

    private final List<String> landedSeqs = new ArrayList<>();
    private int files;
    private int answers;

    /** {@code example} is the example's config file. */
    public ChangeCapture(Path example, long seed, int kills) {
        this.example = example;
        this.kills = kills;
        this.random = new SplittableRandom(seed);
        this.sending = random.split();
        this.feed = new ChangeFeed(random.split());
    }

    public void run(Rig rig, String javaOptions) throws Exception {
        Report report = rig.report();
        var warehouse = new SharedWarehouse();
        try (Cloud cloud = new Cloud()) {
            String config = PostgresServer.shared().newCatalog("3s")
                    + warehouse.config()
                    + cloud.listeners()
                    + exampleOn(cloud);
            try (Node first = new Node(rig, config, javaOptions);
                    Node second = new Node(rig, config, javaOptions)) {
                List<Node> nodes = List.of(first, second);
                try (var uploads = new Repeater("uploader", report, () -> upload(cloud));
                        var queries = new Repeater("reader", report, () -> look(nodes.get(answers % 2), report))) {
                    for (int kill = 0; kill < kills && report.faults().isEmpty(); kill++) {
                        Thread.sleep(random.nextInt(2000, 8000));
                        Node victim = nodes.get(random.nextInt(nodes.size()));
                        victim.kill();
                        victim.start();
                        victim.daemon().awaitListening();
                    }
                }
                while (!underWay.isEmpty()) {
                    land(cloud, underWay.remove(0));
                }
                settle(first);
                report.say(
                        "Kills: %d. Files: %,d, with %,d changes. Answers checked meanwhile: %,d",
                        kills, files, landedSeqs.size(), answers);
                report.say(
                        "Runs: %s",
                        lines(
                                first,
                                "SELECT state, COUNT(*) FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(RESULT_LIMIT => 10000)) GROUP BY 1 ORDER BY 1"));
                compare(second, report);
                first.vacuum();
                first.checkStore(warehouse::segmentFiles);
            }
        }
    }

    /** The example's objects and tasks as they are, but with a bucket for its folder. */
    private String exampleOn(Cloud cloud) throws IOException {
        String text = Files.readString(example);
        return text.substring(text.indexOf("setup:"))
                        .replace("CREATE STAGE landing URL = 'file://landing/';", cloud.stage())
                        .replace("\npipes:", WITNESSES.indent(2) + "pipes:")
                        .replace("backfill: true", "backfill: true\n    sweep-every: 5s")
                + WITNESS_TASKS;
    }

    /** Files land out of order, and some land twice under different names. */
    private void upload(Cloud cloud) throws InterruptedException {
        underWay.add(feed.next(1 + sending.nextInt(200)));
        if (underWay.size() > 5) {
            int chosen = sending.nextInt(underWay.size());
            land(cloud, sending.nextInt(20) == 0 ? underWay.get(chosen) : underWay.remove(chosen));
        }
        Thread.sleep(PAUSE_MILLIS);
    }

    private void land(Cloud cloud, List<ChangeFeed.Change> changes) {
        byte[] content =
                changes.stream().map(ChangeFeed.Change::json).collect(joining()).getBytes(UTF_8);
        cloud.sendToQueue(List.of(cloud.put(++files + ".jsonl", content)));
        changes.forEach(change -> landedSeqs.add(String.valueOf(change.seq())));
    }

    private void look(Node node, Report report) throws InterruptedException {
        node.sqlUnlessDisturbed(TORN).ifPresent(rows -> {
            report.require(rows.get(0).number(0) == 0, "A query saw half of a task's run.");
            answers++;
        });
        Thread.sleep(5 * PAUSE_MILLIS);
    }

    private void settle(Node node) {
        Waits.within(
                Duration.ofMinutes(3),
                () -> node.sql("SELECT COUNT(*) FROM product_changes").get(0).number(0) >= landedSeqs.size()
                        && lines(node, BUSY).equals(List.of("false")));
    }

    private void compare(Node node, Report report) throws IOException, InterruptedException {
        compare(node, report, "products", "*", feed.products());
        compare(
                node,
                report,
                "product_history",
                "id, name, category, price, seq, op, DATE_PART(EPOCH_SECOND, valid_from), DATE_PART(EPOCH_SECOND, valid_to)",
                feed.history());
        compare(node, report, "category_report", "*", feed.report());
        compare(node, report, "mirror", "* EXCLUDE row_id", feed.products());
        compare(node, report, "logged", "*", landedSeqs);
    }

    private static void compare(Node node, Report report, String table, String columns, List<String> expected)
            throws IOException, InterruptedException {
        List<String> found = lines(node, "SELECT " + columns + " FROM " + table);
        Map<String, Long> surplus =
                found.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        expected.forEach(line -> surplus.merge(line, -1L, Long::sum));
        surplus.values().removeIf(count -> count == 0);
        report.say("%s: %,d rows, and %,d differ from the model", table, found.size(), surplus.size());
        report.require(
                surplus.isEmpty(),
                table + " has too many or too few of "
                        + surplus.entrySet().stream().limit(3).toList());
    }

    private static List<String> lines(Node node, String query) throws IOException, InterruptedException {
        return node.sql(query).stream()
                .map(Row::texts)
                .map(values -> String.join("|", values))
                .toList();
    }
}
