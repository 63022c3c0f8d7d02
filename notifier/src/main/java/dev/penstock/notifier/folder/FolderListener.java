package dev.penstock.notifier.folder;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.retry.Activity;
import dev.penstock.notifier.retry.Workers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Announces files that appear or change in local folders, once they stand still. Nothing is remembered across a
 * restart: files that came meanwhile, or were still waiting, are for a listing to find.
 */
public final class FolderListener implements Listener {
    private static final int MAX_BATCH = 1000;
    private static final Duration SETTLE_INTERVAL = Duration.ofMillis(50);
    private static final Duration MEND_INTERVAL = Duration.ofMillis(100);
    private static final Duration LOSS_INTERVAL = Duration.ofSeconds(1);

    private final Runnable eventsLost;
    private final Workers workers = new Workers("folders");
    private final Activity watching = workers.activity("watch a folder");
    private final Activity reading = workers.activity("read folder events");
    private final Activity mending = workers.activity("look for new folders");
    private final Activity recovering = workers.activity("recover from lost folder events");
    private final Activity storing = workers.activity("store events");
    private final SettlingFiles settling = new SettlingFiles();
    private final WatchedTrees trees = new WatchedTrees(this::notice, watching);

    /** The callback asks for a listing. It runs on one of the listener's threads, at most once a second. */
    public FolderListener(Runnable eventsLost) {
        this.eventsLost = eventsLost;
    }

    /** Whether a file's name says that it will be renamed when it is complete. */
    public static boolean isUnfinished(String name) {
        return name.endsWith(".tmp") || name.endsWith(".part");
    }

    /**
     * Replaces the set of watched folders, each with all that lies below it. Files already there are not announced; a
     * listing made after this returns leaves no gap. A folder that appears later has all its files announced.
     */
    public void watch(Set<Path> folders) {
        trees.replaceRoots(folders.stream().map(FolderListener::absolute).collect(toUnmodifiableSet()));
    }

    /** Hands over a file that may still be being written, to be announced once it stands still. */
    public void notice(Path file) {
        if (!isUnfinished(file.toString())) {
            settling.touch(absolute(file));
        }
    }

    @Override
    public void start(Inbox inbox) {
        workers.repeat(Duration.ZERO, () -> reading.retry(trees::handleNextEvents));
        workers.repeat(MEND_INTERVAL, () -> mending.retry(trees::mend));
        workers.repeat(LOSS_INTERVAL, () -> recovering.retry(this::reportLoss));
        workers.repeat(SETTLE_INTERVAL, () -> storing.retry(() -> announceSettled(inbox)));
    }

    @Override
    public ListenerStatus status() {
        return new ListenerStatus(
                Activity.firstTrouble(storing, watching, reading, mending, recovering), settling.count());
    }

    @Override
    public void close() {
        workers.stop(() -> watching.tryOnce(trees::close));
    }

    private void announceSettled(Inbox inbox) {
        List<Arrival> settled;
        do {
            settled = settling.takeSettled(MAX_BATCH);
            if (!settled.isEmpty()) {
                Delivery delivery = Delivery.of(settled);
                storing.retry(() -> inbox.store(delivery));
            }
        } while (settled.size() == MAX_BATCH && !workers.isStopping());
    }

    private void reportLoss() {
        if (trees.recoverFromLoss()) {
            recovering.retry(eventsLost::run);
        }
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
