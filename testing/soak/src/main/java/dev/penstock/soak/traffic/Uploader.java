package dev.penstock.soak.traffic;

import dev.penstock.soak.files.Contents;
import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.files.Feed;
import dev.penstock.soak.files.FileMix;
import dev.penstock.soak.ledger.Ledger;
import dev.penstock.soak.rig.Report;
import dev.penstock.testservers.Cloud;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Writes files to the bucket, overwrites some, and announces them as unreliably as a store may. */
public final class Uploader {
    public static final int FILES_PER_ROUND = 25;

    /** How many of the latest files may yet be overwritten or announced again. Older ones expire once loaded. */
    static final int RECENT = 1000;

    private static final int OLDER_EVERY = 50;

    private final Cloud cloud;
    private final Ledger ledger;
    private final RandomGenerator random;
    private final FileMix mix;
    private final Map<Integer, Upload> older = new HashMap<>();
    private final Deque<Upload> recent = new ArrayDeque<>();
    private final List<Cloud.Event> forQueue = new ArrayList<>();
    private final List<Cloud.Event> forTopic = new ArrayList<>();
    private final Deque<DataFile> expiring = new ArrayDeque<>();
    private int nextId;
    private long events;
    private long dropped;
    private long repeated;
    private long onlyByEvent;

    private record Upload(DataFile file, Cloud.Event event) {}

    public Uploader(Cloud cloud, Ledger ledger, RandomGenerator random) {
        this.cloud = cloud;
        this.ledger = ledger;
        this.random = random;
        this.mix = new FileMix(random);
    }

    /**
     * Writes a few of the first so many files now, before their pipes exist. No sweep loads such a file and it gets a
     * single event, so it is lost if that event is acknowledged and not stored.
     */
    public void writeOlderFiles(int among) {
        put(IntStream.range(0, among / OLDER_EVERY)
                        .mapToObj(number -> mix.create(number * OLDER_EVERY + 1))
                        .toList())
                .forEach(upload -> older.put(upload.file().id(), upload));
    }

    public void sendRound() throws InterruptedException, ExecutionException {
        List<DataFile> files = new ArrayList<>();
        if (!recent.isEmpty()) {
            List<Upload> candidates = List.copyOf(recent);
            announce(candidates.get(random.nextInt(candidates.size())));
            repeated++;
            chooseOverwrite(candidates).ifPresent(files::add);
        }
        for (int count = 0; count < FILES_PER_ROUND; count++, nextId++) {
            Upload waiting = older.remove(nextId);
            if (waiting == null) {
                files.add(mix.create(nextId));
            } else {
                ledger.record(waiting.file());
                announce(waiting);
                expiring.add(waiting.file());
                onlyByEvent++;
            }
        }
        files.forEach(ledger::record);
        put(files).forEach(this::announceUnreliably);
        cloud.sendToQueue(forQueue);
        cloud.sendToTopic(forTopic);
        forQueue.clear();
        forTopic.clear();
        expire();
    }

    public void report(Report report) {
        report.say(
                "Events: %,d sent, of which %,d repeats; %,d dropped; %,d files that only their one event could load",
                events, repeated, dropped, onlyByEvent);
    }

    /** Favours the newest files, whose old version may be loading just now. */
    private Optional<DataFile> chooseOverwrite(List<Upload> candidates) {
        int among = Math.min(candidates.size(), random.nextBoolean() ? 2 * FILES_PER_ROUND : RECENT);
        List<Integer> ids = candidates.subList(candidates.size() - among, candidates.size()).stream()
                .filter(upload -> upload.file().feed() == Feed.REPLACED)
                .map(upload -> upload.file().id())
                .toList();
        return ids.isEmpty()
                ? Optional.empty()
                : Optional.of(mix.overwrite(ledger.latest(ids.get(random.nextInt(ids.size())))));
    }

    private List<Upload> put(List<DataFile> files) {
        return files.parallelStream()
                .map(file -> {
                    try {
                        return new Upload(file, cloud.put(file.key(), Contents.of(file)));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .toList();
    }

    private void announceUnreliably(Upload upload) {
        int percent = random.nextInt(100);
        int copies = percent < 10 ? 0 : percent < 80 ? 1 : random.nextInt(2, 6);
        for (int copy = 0; copy < copies; copy++) {
            announce(upload);
        }
        dropped += copies == 0 ? 1 : 0;
        repeated += Math.max(0, copies - 1);
        if (upload.file().version() == 1) {
            recent.add(upload);
        }
    }

    private void announce(Upload upload) {
        (random.nextBoolean() ? forQueue : forTopic).add(upload.event());
        events++;
    }

    /**
     * Deletes loaded files, as a lifecycle rule would. The S3 server's listings stay quick, and rows that the table
     * loses later cannot be made good unnoticed.
     */
    private void expire() {
        while (recent.size() > RECENT) {
            expiring.add(recent.remove().file());
        }
        int loadedBelow = Math.min(ledger.firstAwaited(), nextId - 2 * RECENT);
        List<String> keys = new ArrayList<>();
        while (!expiring.isEmpty() && expiring.element().id() < loadedBelow) {
            DataFile file = expiring.remove();
            if (!file.bad()) {
                keys.add(file.key());
            }
        }
        cloud.delete(keys);
    }
}
