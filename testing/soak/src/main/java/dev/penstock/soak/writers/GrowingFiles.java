package dev.penstock.soak.writers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Waits;
import dev.penstock.testdaemon.Row;
import dev.penstock.testservers.Cloud;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Files in S3 that keep growing, often inside a record, while DELETE removes rows that they gave earlier. Each answer must
 * have every line up to the last that has loaded, once and whole, except those that were deleted; and none of those may
 * come back. For one thread at a time.
 */
public final class GrowingFiles {
    private static final int FILES_AT_ONCE = 4;
    private static final int LINES_PER_FILE = 300;
    private static final int PADDING = 20;
    private static final Duration TIME_TO_CATCH_UP = Duration.ofMinutes(2);

    /** Runs a statement on some node. It gives nothing if the node died or lost its catalog, so that the outcome is unknown. */
    public interface Statements {
        Optional<List<Row>> run(String statement) throws InterruptedException;
    }

    private static final class File {
        final int id;

        /** How many lines have been begun, and how much padding the last has. */
        int lines;

        int lastPadding = PADDING;

        /** The highest line that a query has shown. Those before it are complete. */
        int seen;

        final BitSet maybeDeleted = new BitSet();
        final BitSet deleted = new BitSet();

        File(int id) {
            this.id = id;
        }
    }

    private final Cloud cloud;
    private final Report report;
    private final RandomGenerator random;
    private final List<File> files = new ArrayList<>();
    private final List<File> growing = new ArrayList<>();
    private int growths;
    private int insideRecords;
    private int deletes;
    private int unknownDeletes;

    public GrowingFiles(Node node, Cloud cloud, Report report, RandomGenerator random)
            throws IOException, InterruptedException {
        this.cloud = cloud;
        this.report = report;
        this.random = random;
        node.sql("CREATE TABLE growing_rows (file INT, line INT, padding VARCHAR)");
        node.sql(
                "CREATE PIPE growing_files AUTO_INGEST = TRUE BACKFILL = TRUE SWEEP_EVERY = '3s' AS COPY INTO growing_rows FROM @landing/growing/");
    }

    /** Lets one file grow, checks its rows, and deletes some. */
    public void step(Statements statements) throws InterruptedException {
        growing.removeIf(file -> file.lines >= LINES_PER_FILE);
        while (growing.size() < FILES_AT_ONCE) {
            files.add(new File(files.size()));
            growing.add(files.get(files.size() - 1));
        }
        File file = growing.get(random.nextInt(FILES_AT_ONCE));
        grow(file);
        statements.run(query(file)).ifPresent(rows -> check(file, rows));
        if (file.seen > 1 && random.nextBoolean()) {
            delete(file, statements);
        }
        Thread.sleep(random.nextInt(500));
    }

    /** Once the steps have stopped: waits for every file's last growth, and checks all rows. */
    public void settle(Node node) throws IOException, InterruptedException {
        long rows = 0;
        for (File file : files.stream().filter(file -> file.lines > 0).toList()) {
            String last = "SELECT 1 FROM growing_rows WHERE file = %d AND line = %d AND LENGTH(padding) = %d"
                    .formatted(file.id, file.lines, file.lastPadding);
            report.require(
                    Waits.within(TIME_TO_CATCH_UP, () -> !node.sql(last).isEmpty()),
                    "The end of growing file " + file.id + " never loaded.");
            List<Row> found = node.sql(query(file));
            check(file, found);
            rows += found.size();
        }
        long resumed = node.sql("SHOW LOADS IN PIPE growing_files LIMIT 100000").stream()
                .filter(line -> line.texts().toString().contains("Resumed after"))
                .count();
        report.say(
                "Growing files: %,d, written %,d times, of which %,d ended inside a record; %,d loads resumed one. %,d DELETEs answered and %,d not;"
                        + " %,d rows deleted, and %,d in the table",
                files.size(),
                growths,
                insideRecords,
                resumed,
                deletes,
                unknownDeletes,
                files.stream().mapToInt(file -> file.deleted.cardinality()).sum(),
                rows);
    }

    private void grow(File file) {
        file.lines += random.nextInt(1, 8);
        file.lastPadding = random.nextBoolean() ? PADDING : random.nextInt(1, PADDING);
        String content = IntStream.rangeClosed(1, file.lines)
                .mapToObj(line ->
                        file.id + "," + line + "," + "x".repeat(line == file.lines ? file.lastPadding : PADDING))
                .collect(Collectors.joining("\n"));
        cloud.put("growing/" + file.id + ".csv", content.getBytes(UTF_8));
        growths++;
        insideRecords += file.lastPadding < PADDING ? 1 : 0;
    }

    private void delete(File file, Statements statements) throws InterruptedException {
        int[] lines = random.ints(3, 1, file.seen).toArray();
        IntStream.of(lines).forEach(file.maybeDeleted::set);
        String list = IntStream.of(lines).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        if (statements
                .run("DELETE FROM growing_rows WHERE file = " + file.id + " AND line IN (" + list + ")")
                .isPresent()) {
            IntStream.of(lines).forEach(file.deleted::set);
            deletes++;
        } else {
            unknownDeletes++;
        }
    }

    private void check(File file, List<Row> rows) {
        BitSet present = new BitSet();
        String where = " of growing file " + file.id;
        int last = rows.stream().mapToInt(row -> (int) row.number(0)).max().orElse(0);
        for (Row row : rows) {
            int line = (int) row.number(0);
            report.require(!present.get(line), "Line " + line + where + " is doubled.");
            report.require(!file.deleted.get(line), "Line " + line + where + " came back after its DELETE.");
            report.require(line == last || row.number(1) == PADDING, "Line " + line + where + " stayed cut short.");
            present.set(line);
        }
        file.seen = Math.max(file.seen, last);
        present.or(file.maybeDeleted);
        int missing = present.nextClearBit(1);
        report.require(missing > file.seen, "Line " + missing + where + " is lost.");
    }

    private static String query(File file) {
        return "SELECT line, LENGTH(padding) FROM growing_rows WHERE file = " + file.id;
    }
}
