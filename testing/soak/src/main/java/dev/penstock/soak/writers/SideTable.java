package dev.penstock.soak.writers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.files.Feed;
import dev.penstock.soak.ledger.IdRange;
import dev.penstock.soak.ledger.Sighting;
import dev.penstock.soak.ledger.VersionLedger;
import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Repeater;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table beside the main one, and the ledger of the files that are written for it. */
record SideTable(String name, VersionLedger ledger) {
    private static final int PADDING = 20;
    private static final Duration TIME_TO_CATCH_UP = Duration.ofMinutes(2);

    static SideTable create(Node node, String name) throws IOException, InterruptedException {
        node.sql("CREATE TABLE " + name + " LIKE readings");
        return new SideTable(name, new VersionLedger());
    }

    /** Records a new version, and gives its bytes. The last field has no quotes, so a row cut inside it still parses. */
    byte[] newFile(int id, int version, RandomGenerator random) {
        var file = new DataFile(id, version, Feed.CSV, false, random.nextInt(4, 30), PADDING, false);
        ledger.record(file);
        return IntStream.rangeClosed(1, file.rows())
                .mapToObj(line ->
                        id + "," + version + "," + line + "," + file.reading(line) + "," + "x".repeat(PADDING) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    static int versionOf(byte[] content) {
        return Integer.parseInt(new String(content, UTF_8).split(",", 3)[1]);
    }

    /** Once the writers have stopped: repeats the step until the table is right or time is up, and judges it. */
    void settle(Node node, Report report, Repeater.Step catchUp) throws IOException, InterruptedException {
        Waits.within(TIME_TO_CATCH_UP, () -> {
            catchUp.run();
            var trial = new Report(line -> {});
            ledger.settle(rows(node), trial);
            return trial.faults().isEmpty();
        });
        VersionLedger.Balance balance = ledger.settle(rows(node), report);
        report.say(
                "  Their rows: %,d in the table, %,d lost, %,d doubled, %,d cut short",
                balance.rows(), balance.lost(), balance.doubled(), balance.cutShort());
    }

    private List<Sighting> rows(Node node) throws IOException, InterruptedException {
        return node.sql(Sighting.query(name, new IdRange(0, Integer.MAX_VALUE))).stream()
                .map(Sighting::of)
                .toList();
    }
}
