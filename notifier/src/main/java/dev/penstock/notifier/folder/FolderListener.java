package dev.penstock.notifier.folder;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.Inbox;
import dev.penstock.notifier.delivery.Listener;
import dev.penstock.notifier.delivery.ListenerStatus;
import dev.penstock.notifier.retry.ListenerThreads;
import dev.penstock.notifier.retry.RetryingOperation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Reports files that appear or change in local folders, once they stop changing. It keeps no state across restarts, so
 * a sweep must find the files that arrived meanwhile.
 */
public final class FolderListener implements Listener {
    private static final int MAX_BATCH = 1000;
    private static final Duration SETTLE_INTERVAL = Duration.ofMillis(50);
    private static final Duration REFRESH_INTERVAL = Duration.ofMillis(100);
    private static final Duration LOSS_INTERVAL = Duration.ofSeconds(1);

    private final Runnable eventsLost;
    private final ListenerThreads threads = new ListenerThreads("folders");
    private final RetryingOperation watching = threads.operation("watch a folder");
    private final RetryingOperation reading = threads.operation("read folder events");
    private final RetryingOperation refreshing = threads.operation("look for new folders");
    private final RetryingOperation recovering = threads.operation("recover from lost folder events");
    private final RetryingOperation storing = threads.operation("store events");
    private final SettlingFiles settling = new SettlingFiles();
    private final WatchedTrees trees = new WatchedTrees(this::notice, watching);

    /** {@code eventsLost} should start a sweep. It runs on a listener thread, at most once a second. */
    public FolderListener(Runnable eventsLost) {
        this.eventsLost = eventsLost;
    }

    /** Whether a file's name says that it will be renamed when it is complete. */
    public static boolean isUnfinished(String name) {
        return name.endsWith(".tmp") || name.endsWith(".part");
    }

    /**
     * Replaces the set of watched folder trees. Existing files are not reported, but a listing made after this returns
     * misses none. If a folder is created later, all its files are reported.
     */
    public void watch(Set<Path> folders) {
        trees.replaceRoots(folders.stream().map(FolderListener::absolute).collect(toUnmodifiableSet()));
    }

    /** Tracks a file that may still be being written, and reports it once it stops changing. */
    public void notice(Path file) {
        if (!isUnfinished(file.toString())) {
            settling.touch(absolute(file));
        }
    }

    @Override
    public void start(Inbox inbox) {
        threads.repeat(Duration.ZERO, () -> reading.retry(trees::handleNextEvents));
        threads.repeat(REFRESH_INTERVAL, () -> refreshing.retry(trees::refreshWatches));
        threads.repeat(LOSS_INTERVAL, () -> recovering.retry(this::reportLoss));
        threads.repeat(SETTLE_INTERVAL, () -> storing.retry(() -> deliverSettled(inbox)));
    }

    @Override
    public ListenerStatus status() {
        return new ListenerStatus(
                RetryingOperation.firstError(storing, watching, reading, refreshing, recovering), settling.count());
    }

    @Override
    public void close() {
        threads.stop(() -> watching.tryOnce(trees::close));
    }

    private void deliverSettled(Inbox inbox) {
        List<Arrival> settled;
        do {
            settled = settling.takeSettled(MAX_BATCH);
            if (!settled.isEmpty()) {
                Delivery delivery = Delivery.of(settled);
                storing.retry(() -> inbox.store(delivery));
            }
        } while (settled.size() == MAX_BATCH && !threads.isStopping());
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
