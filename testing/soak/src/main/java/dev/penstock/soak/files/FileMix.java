package dev.penstock.soak.files;

import java.util.random.RandomGenerator;

/** Decides the format, size and soundness of each file. */
public final class FileMix {
    /** Files with such ids are large or bad, so that even a short run has every kind. */
    private static final int LARGE_EVERY = 400;

    private static final int BAD_EVERY = 330;

    private final RandomGenerator random;

    public FileMix(RandomGenerator random) {
        this.random = random;
    }

    public DataFile create(int id) {
        int percent = random.nextInt(100);
        Feed feed = percent < 58 ? Feed.CSV : percent < 88 ? Feed.JSON : percent < 98 ? Feed.REPLACED : Feed.PARQUET;
        boolean gzipped = feed != Feed.PARQUET && random.nextInt(5) == 0;
        boolean bad = id % BAD_EVERY == BAD_EVERY / 2 + 5;
        // Some 3 to 10 MB: a file over 2 MiB gets segments of its own.
        return id % LARGE_EVERY == LARGE_EVERY / 2
                ? new DataFile(id, 1, feed, gzipped, random.nextInt(3_000, 10_000), 1_000, bad)
                : new DataFile(id, 1, feed, gzipped, smallRowCount(), random.nextInt(1, 60), bad);
    }

    public DataFile overwrite(DataFile old) {
        return new DataFile(
                old.id(), old.version() + 1, old.feed(), old.gzipped(), smallRowCount(), old.padding(), false);
    }

    private int smallRowCount() {
        return random.nextInt(1, random.nextInt(20) == 0 ? 500 : 30);
    }
}
