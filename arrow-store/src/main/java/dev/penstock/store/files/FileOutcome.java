package dev.penstock.store.files;

import dev.penstock.objectstore.access.ObjectStoreException.Unfinished;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadedFile;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a load did with one file. The commit turns it into history lines and changes to the queue. */
public sealed interface FileOutcome {
    String location();

    /**
     * The file's rows are in the commit's segments.
     *
     * @param seen what the table held of this location before the file was read
     * @param replaces which earlier rows go out in the same commit
     * @param progress how far the file has now been read
     * @param forced whether it loads even if it is skipped
     */
    record Loaded(Load load, @Nullable LoadedFile seen, Replaces replaces, LoadedFile.Progress progress, boolean forced)
            implements FileOutcome {
        /** What the record of loaded files says of the location once this load has committed. */
        public LoadedFile recordIn(Table table) {
            return new LoadedFile(load.id(), table.generation(), load.version(), progress);
        }

        @Override
        public String location() {
            return load.location();
        }
    }

    /** Which of a file's earlier rows a load takes the place of. */
    enum Replaces {
        NOTHING,
        /** The row of the last record, which the file's growth has lengthened. */
        LAST_ROW,
        /** All rows of the content that it extends, provided that none was updated or deleted. */
        LAST_VERSION,
        /** The rows that a pipe added from the file's growth after the table was emptied. */
        GROWTH,
        /** All rows of all its loads. */
        EVERY_VERSION
    }

    /** The file failed, is held or is missing. The load's status says which, and its error says why. */
    record NotLoaded(Load load) implements FileOutcome {
        @Override
        public String location() {
            return load.location();
        }
    }

    /** The table has already loaded this content, perhaps under another ETag. */
    record AlreadyLoaded(String location, LoadedFile seen, String etag) implements FileOutcome {}

    /** This version of the file has already failed, or been held or skipped. */
    record AlreadySetAside(String location) implements FileOutcome {}

    /** A line for the history that changes nothing else. */
    record Noted(Load load) implements FileOutcome {
        @Override
        public String location() {
            return load.location();
        }
    }

    /** The file could not be read this time, through no fault of its own, and goes back to the queue. */
    record Postponed(String location, String reason, Duration delay) implements FileOutcome {
        private static final Duration MAX_DELAY = Duration.ofMinutes(1);

        /** The delay doubles with each earlier attempt. */
        public static Postponed afterFailure(String location, String reason, int attempts) {
            Duration delay = Duration.ofSeconds(1L << Math.min(attempts, 6));
            return new Postponed(location, reason, delay.compareTo(MAX_DELAY) < 0 ? delay : MAX_DELAY);
        }

        /** For a file whose batch gave up on the stage before its turn. It is due again at once. */
        public static Postponed untried(String location, String reason) {
            return new Postponed(location, reason, Duration.ZERO);
        }

        public boolean wasTried() {
            return !delay.isZero();
        }
    }

    /** The line that this adds to the history. */
    default Optional<Load> line() {
        if (this instanceof Loaded loaded) {
            return Optional.of(loaded.load());
        }
        if (this instanceof Noted noted) {
            return Optional.of(noted.load());
        }
        return this instanceof NotLoaded notLoaded ? Optional.of(notLoaded.load()) : Optional.empty();
    }

    /** Whether it is postponed only because its writer has not finished, which is no error. */
    default boolean waitsForWriter() {
        return this instanceof Postponed postponed && postponed.reason().startsWith(Unfinished.PREFIX);
    }
}
