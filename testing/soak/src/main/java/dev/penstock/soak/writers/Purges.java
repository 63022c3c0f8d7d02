package dev.penstock.soak.writers;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.testdaemon.DaemonProcess;
import dev.penstock.testdaemon.Row;
import dev.penstock.testservers.Cloud;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * COPY with PURGE, from a folder and from S3, while the same few names are written again and again. Before each write the
 * writer looks at what the name holds. A version that it does not find there was deleted by PURGE, and so must have loaded.
 */
public final class Purges {
    private static final int NAMES = 8;
    private static final int FIRST_S3_ID = 100;
    private static final int FIRST_SLOW_ID = 1000;
    private static final Pattern S3_PATH = Pattern.compile("/[^/]+/purged/(\\d+)[.]csv");

    private final Node node;
    private final Cloud cloud;
    private final Path folder;
    private final SideTable table;
    private final Random random;
    private final AtomicInteger versions = new AtomicInteger();
    private final AtomicInteger slowFiles = new AtomicInteger();
    private final AtomicInteger rewrites = new AtomicInteger();
    private final AtomicInteger rewritesBeforeDelete = new AtomicInteger();
    private final AtomicInteger foundDeleted = new AtomicInteger();
    private final boolean[] everWritten = new boolean[FIRST_S3_ID + NAMES];
    private volatile boolean settling;
    private int copies;
    private int filesLoaded;

    public Purges(Node node, Cloud cloud, long seed) throws IOException, InterruptedException {
        this.node = node;
        this.cloud = cloud;
        random = new Random(seed);
        folder = Files.createDirectory(node.folder().resolve("purged"));
        table = SideTable.create(node, "purged_rows");
        node.sql("CREATE STAGE purged URL = 'file://purged/'");
        cloud.s3Proxy().beforeEachRequest(this::raceDelete);
    }

    /** Replaces a file in the folder by a rename, a few times a second. */
    public void rewriteInFolder() throws IOException, InterruptedException {
        int id = random.nextInt(NAMES);
        Path file = folder.resolve(id + ".csv");
        Path next =
                Files.write(folder.resolveSibling("next.csv"), table.newFile(id, versions.incrementAndGet(), random));
        noteWrite(id, read(file));
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        Thread.sleep(random.nextInt(200));
    }

    /** Writes a file of a new name into the folder, and holds it open through its pauses. */
    public void writeSlowly() throws IOException, InterruptedException {
        int id = FIRST_SLOW_ID + slowFiles.getAndIncrement();
        PausingWriter.write(folder.resolve(id + ".csv"), table.newFile(id, 1, random), true, random);
    }

    /** Without WRITE_ONCE, PURGE first waits for a folder's files to rest, which few daemons live to see. */
    public void copy() throws InterruptedException {
        for (int file = 0; file < NAMES / 2; file++) {
            rewriteInS3(FIRST_S3_ID + random.nextInt(NAMES));
        }
        copyFrom("@landing/purged/ PURGE = TRUE");
        copyFrom("@purged PURGE = TRUE WRITE_ONCE = " + (random.nextInt(8) > 0));
        Thread.sleep(random.nextInt(300));
    }

    public void settle(Report report) throws IOException, InterruptedException {
        settling = true;
        report.say(
                "COPY with PURGE: %,d statements answered, which loaded %,d files; %,d writes of %,d names, of which %,d found the name"
                        + " purged and %,d came between an S3 file's load and its delete; %,d slow files",
                copies,
                filesLoaded,
                rewrites.get(),
                2 * NAMES,
                foundDeleted.get(),
                rewritesBeforeDelete.get(),
                slowFiles.get());
        report.require(foundDeleted.get() > 0, "PURGE was never seen to delete a file.");
        table.settle(node, report, () -> {
            copyFrom("@landing/purged/ PURGE = TRUE");
            copyFrom("@purged PURGE = TRUE WRITE_ONCE = TRUE");
        });
    }

    private void copyFrom(String source) throws InterruptedException {
        try {
            List<Row> files = node.sql("COPY INTO purged_rows FROM " + source + " ON_ERROR = SKIP_FILE");
            copies++;
            filesLoaded += (int)
                    files.stream().filter(row -> row.texts().contains("LOADED")).count();
        } catch (IOException killed) {
            // The next COPY loads whatever this one did not commit.
        } catch (DaemonProcess.Refusal refusal) {
            // That is the answer when a file changes while it is read, or S3 is cut off.
            if (!String.valueOf(refusal.getMessage()).contains("Nothing was loaded")) {
                throw refusal;
            }
        }
    }

    /** The worst moment for a rewrite: the daemon has decided to delete, and S3 has yet to hear of it. */
    private void raceDelete(String method, String path) {
        Matcher file = S3_PATH.matcher(path);
        if (method.equals("DELETE") && file.matches() && !settling && random.nextInt(3) == 0) {
            rewriteInS3(Integer.parseInt(file.group(1)));
            rewritesBeforeDelete.incrementAndGet();
        }
    }

    /** Never while the server works on a delete of the name, since S3Proxy checks a condition and deletes in two steps. */
    private synchronized void rewriteInS3(int id) {
        String key = "purged/" + id + ".csv";
        noteWrite(id, cloud.get(key));
        cloud.put(key, table.newFile(id, versions.incrementAndGet(), random));
    }

    private synchronized void noteWrite(int id, Optional<byte[]> present) {
        rewrites.incrementAndGet();
        present.ifPresent(content -> table.ledger().recordOverwrite(id, SideTable.versionOf(content)));
        foundDeleted.addAndGet(present.isEmpty() && everWritten[id] ? 1 : 0);
        everWritten[id] = true;
    }

    private static Optional<byte[]> read(Path file) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
