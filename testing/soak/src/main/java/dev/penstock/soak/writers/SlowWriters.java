package dev.penstock.soak.writers;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** Files that are written slowly into a folder that a pipe watches. Several threads may write at once. */
public final class SlowWriters {
    private final Node node;
    private final Path folder;
    private final SideTable table;
    private final AtomicInteger files = new AtomicInteger();
    private final AtomicInteger heldOpen = new AtomicInteger();
    private final AtomicInteger pausesInRecords = new AtomicInteger();

    public SlowWriters(Node node) throws IOException, InterruptedException {
        this.node = node;
        folder = Files.createDirectory(node.folder().resolve("slow"));
        table = SideTable.create(node, "slow_rows");
        node.sql("CREATE STAGE slow URL = 'file://slow/'");
        node.sql(
                "CREATE PIPE slow_files AUTO_INGEST = TRUE BACKFILL = TRUE SWEEP_EVERY = '3s' AS COPY INTO slow_rows FROM @slow");
    }

    public void writeOne(boolean holdOpen, RandomGenerator random) throws IOException, InterruptedException {
        int id = files.getAndIncrement();
        heldOpen.addAndGet(holdOpen ? 1 : 0);
        pausesInRecords.addAndGet(
                PausingWriter.write(folder.resolve(id + ".csv"), table.newFile(id, 1, random), holdOpen, random));
    }

    public void settle(Report report) throws IOException, InterruptedException {
        report.say(
                "Slow writers: %,d files, of which %,d held open and the rest opened for each part; %,d pauses inside a record",
                files.get(), heldOpen.get(), pausesInRecords.get());
        table.settle(node, report, () -> {});
    }
}
