package dev.penstock.soak.sizes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Waits;
import java.io.IOException;
import java.time.Duration;
import org.apache.commons.io.FileUtils;

/** The cases of one large file. */
record LargeFiles(Bench bench) {
    static final long GB = 1_000_000_000;

    /** Even scaled down, a file that must be caught during its load needs several segments. */
    static final long LONG_ENOUGH_TO_CATCH = 300_000_000;

    private static final String JSON = "FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";

    void csv() throws IOException, InterruptedException {
        Orders orders = Orders.ordinary(Orders.Spelling.CSV);
        bench.write("plain/orders.csv", out -> orders.write(out, bench.scaled(10 * GB)));
        load("plain", "", orders);
    }

    void gzipJson() throws IOException, InterruptedException {
        Orders orders = Orders.ordinary(Orders.Spelling.JSON);
        bench.write("gzipped/orders.json.gz", out -> orders.write(out, bench.scaled(5 * GB)));
        load("gzipped", JSON, orders);
    }

    /** With so few different rows, the gzip is small. */
    void jsonArray() throws IOException, InterruptedException {
        var orders = new Orders(Orders.Spelling.JSON, 10, 1, 100);
        bench.write("one_array/orders.json.gz", out -> {
            for (long written = 0; written < bench.scaled(GB); ) {
                out.write(written == 0 ? '[' : ',');
                written += orders.writeRow(out);
            }
            out.write(']');
        });
        load("one_array", JSON, orders);
    }

    void longRows() throws IOException, InterruptedException {
        var orders = new Orders(Orders.Spelling.CSV, 30, 1 << 20, 1 << 20);
        bench.write("long_rows/orders.csv", out -> {
            while (orders.rows() < bench.scaled(3000)) {
                orders.writeRow(out);
            }
        });
        load("long_rows", "", orders);
    }

    void killHalfWay() throws IOException, InterruptedException {
        Orders orders = Orders.ordinary(Orders.Spelling.CSV);
        long bytes = Math.max(bench.scaled(5 * GB), LONG_ENOUGH_TO_CATCH);
        bench.write("killed/orders.csv", out -> orders.write(out, bytes));
        Node node = bench.node();
        long before = node.segmentBytes();
        bench.startPipe("killed", Orders.COLUMNS, "");
        // These rows take some 70% of their size in segments.
        Waits.until("half the segments", () -> node.segmentBytes() - before > 0.35 * bytes);
        long unfinished = node.segmentBytes() - before;
        bench.killAndRestart();
        bench.report().say("  Killed with %,d MB of segments written", unfinished / 1_000_000);
        bench.awaitLoaded("killed");
        bench.report().say("  Loaded as %,d MB of segments", (node.segmentBytes() - before) / 1_000_000);
        bench.report()
                .require(
                        node.daemon().metrics().sum("penstock_rows_loaded_total", "KILLED") == orders.rows(),
                        "The file had loaded before the kill.");
        orders.check(bench, "killed");
        node.checkStore();
    }

    /** The file stays longer than the longest record, so that the daemon must give up before its end. */
    void openQuote() throws IOException, InterruptedException {
        Orders orders = Orders.ordinary(Orders.Spelling.CSV);
        bench.write("open_quote/orders.csv", out -> {
            while (orders.rows() < 1000) {
                orders.writeRow(out);
            }
            out.write("1001,1,1.5,2026-03-01 08:15:00,Oslo,\"never closed\n".getBytes(UTF_8));
            orders.write(out, Math.max(bench.scaled(GB), 80 << 20));
        });
        Duration took = Bench.time(() -> {
            bench.startPipe("open_quote", Orders.COLUMNS, "");
            Bench.Outcome outcome = bench.awaitOutcome("open_quote");
            bench.report().say("  %s: %s", outcome.status(), outcome.error());
            bench.report()
                    .require(
                            outcome.status().equals("LOAD_FAILED")
                                    && outcome.error().matches("(?is).*line 1,?001\\b.*"),
                            "The error does not name line 1001: " + outcome);
        });
        bench.requireQuick("The error", took, Duration.ofSeconds(10));
        bench.expect("SELECT COUNT(*) FROM open_quote", 0);
    }

    private void load(String name, String options, Orders orders) throws IOException, InterruptedException {
        Duration took = Bench.time(() -> {
            bench.startPipe(name, Orders.COLUMNS, options);
            bench.awaitLoaded(name);
        });
        bench.report()
                .say(
                        "  %,d rows from a file of %,d MB in %d s",
                        orders.rows(),
                        FileUtils.sizeOfDirectory(bench.landing(name).toFile()) / 1_000_000,
                        took.toSeconds());
        orders.check(bench, name);
    }
}
