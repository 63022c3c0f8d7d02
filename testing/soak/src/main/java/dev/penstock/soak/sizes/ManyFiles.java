package dev.penstock.soak.sizes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The cases of very many small files. */
record ManyFiles(Bench bench) {
    private static final int COLUMNS = 2000;
    private static final int ROUNDS = 10;

    void manyColumns() throws IOException, InterruptedException {
        long files = bench.scaled(5000);
        for (int file = 1; file <= files; file++) {
            String row = String.join(",", Collections.nCopies(COLUMNS, Integer.toString(file)));
            bench.write("wide/" + file + ".csv", out -> out.write(row.getBytes(UTF_8)));
        }
        String columns = IntStream.range(0, COLUMNS)
                .mapToObj(column -> "c" + column + (column % 2 == 0 ? " INT" : " VARCHAR"))
                .collect(Collectors.joining(", "));
        bench.startPipe("wide", columns, "");
        bench.awaitFiles("wide", files);
        bench.report().say("  %,d files of one row and %,d columns", files, COLUMNS);
        long sum = files * (files + 1) / 2;
        bench.expect("SELECT COUNT(*), SUM(c0), SUM(c" + (COLUMNS - 1) + "::INT) FROM wide", files, sum, sum);
    }

    /** One folder is loaded under ten names, since a file is known by its location. */
    void longHistory() throws IOException, InterruptedException {
        long keys = bench.scaled(100_000);
        for (int key = 1; key <= keys; key++) {
            writeNumber("round0/" + key + ".csv", key);
        }
        bench.node().sql("CREATE TABLE history (n INT)");
        for (int round = 1; round <= ROUNDS; round++) {
            Files.move(bench.landing("round" + (round - 1)), bench.landing("round" + round));
            bench.pointPipe("history", "round" + round, "");
            bench.awaitFiles("history", round * keys);
            bench.node().sql("DROP PIPE history");
        }
        bench.report()
                .say(
                        "  %,d lines of history, in a catalog of %,d MB",
                        ROUNDS * keys, bench.node().catalogBytes() / 1_000_000);
        bench.requireQuick("Start", Bench.time(bench::killAndRestart), Duration.ofSeconds(15));

        String folder = "round" + ROUNDS;
        writeNumber(folder + "/new.csv", 0);
        Duration creation = Bench.time(() -> bench.pointPipe("history", folder, ""));
        bench.requireQuick("CREATE PIPE over " + keys + " keys", creation, Duration.ofSeconds(2));
        Duration check = Bench.time(() -> bench.node().sql("COPY INTO history FROM @folder/" + folder + "/"));
        bench.requireQuick("A COPY that finds them loaded", check, Duration.ofSeconds(30));
        bench.expect("SELECT COUNT(*), SUM(n) FROM history", ROUNDS * keys + 1, ROUNDS * keys * (keys + 1) / 2);
    }

    private void writeNumber(String path, int number) throws IOException {
        bench.write(path, out -> out.write(Integer.toString(number).getBytes(UTF_8)));
    }
}
