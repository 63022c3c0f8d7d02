package dev.penstock.soak.sizes;

import dev.penstock.soak.rig.Waits;
import dev.penstock.testservers.Cloud;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Small files in one pipe, timed from their events, while another loads a large one. */
final class Neighbours {
    private static final Duration MAX_EXTRA_LATENCY = Duration.ofMillis(250);

    private final Bench bench;
    private int smallFiles;

    Neighbours(Bench bench) {
        this.bench = bench;
    }

    void run() throws IOException, InterruptedException {
        Orders orders = Orders.ordinary(Orders.Spelling.CSV);
        long bytes = Math.max(bench.scaled(5 * LargeFiles.GB), LargeFiles.LONG_ENOUGH_TO_CATCH);
        bench.write("large/orders.csv", out -> orders.write(out, bytes));
        bench.node().sql("CREATE TABLE small (n INT)");
        bench.node().sql("CREATE PIPE small AUTO_INGEST = TRUE AS COPY INTO small FROM @landing/small/");
        List<Duration> alone = new ArrayList<>();
        do {
            alone.add(loadSmallFile());
        } while (alone.size() < bench.scaled(20));

        long before = bench.node().segmentBytes();
        bench.startPipe("large", Orders.COLUMNS, "");
        Waits.until("the large load", () -> bench.node().segmentBytes() > before);
        List<Duration> beside = new ArrayList<>();
        for (Duration latency = loadSmallFile(); bench.count("large") == 0; latency = loadSmallFile()) {
            beside.add(latency);
        }
        orders.check(bench, "large");
        bench.expect("SELECT COUNT(*) FROM small", smallFiles);
        bench.report().require(!beside.isEmpty(), "A small file waited for the large one.");
        if (!beside.isEmpty()) {
            bench.report()
                    .say(
                            "  %d small files overtook the large one, the slowest in %d ms; alone, the median is %d ms",
                            beside.size(),
                            Collections.max(beside).toMillis(),
                            median(alone).toMillis());
            bench.requireQuick("Their median", median(beside), median(alone).plus(MAX_EXTRA_LATENCY));
        }
    }

    private Duration loadSmallFile() throws IOException, InterruptedException {
        smallFiles++;
        Cloud.Event event = bench.cloud().put("small/" + smallFiles + ".csv", new byte[] {'1'});
        return Bench.time(() -> {
            bench.cloud().sendToQueue(List.of(event));
            bench.awaitFiles("small", smallFiles);
        });
    }

    private static Duration median(List<Duration> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }
}
