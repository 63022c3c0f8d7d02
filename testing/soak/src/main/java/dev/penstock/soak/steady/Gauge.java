package dev.penstock.soak.steady;

import dev.penstock.soak.rig.Report;
import dev.penstock.testdaemon.ProcessUsage;
import java.util.List;

/** Something that a daemon under a steady load must not pile up. */
enum Gauge {
    RESIDENT("Resident memory, MiB", 16),
    LIVE_HEAP("Live heap, MiB", 4),
    THREADS("Threads", 4),
    OPEN_FILES("Open files", 4);

    private static final double ALLOWED_GROWTH = 0.05;

    private final String title;

    private final long noise;

    record Sample(ProcessUsage usage, long liveHeapBytes) {}

    Gauge(String title, long noise) {
        this.title = title;

        this.noise = noise;
    }

    /** The first third of the samples is the warm-up. Medians pass over a compaction or a large file. */
    void requireFlat(List<Sample> samples, Report report) {
        int third = samples.size() / 3;
        long middle = median(samples.subList(third, 2 * third));
        long last = median(samples.subList(2 * third, samples.size()));
        long allowed = middle + Math.max(noise, (long) (middle * ALLOWED_GROWTH));
        report.say(
                "%s: %d in the middle third, %d in the last (%d allowed); at most %d",
                title,
                middle,
                last,
                allowed,
                samples.stream().mapToLong(this::read).max().orElseThrow());
        report.require(last <= allowed, title + ": grew from " + middle + " to " + last + ".");
    }

    private long read(Sample sample) {
        return switch (this) {
            case RESIDENT -> sample.usage().residentBytes() >> 20;
            case LIVE_HEAP -> sample.liveHeapBytes() >> 20;
            case THREADS -> sample.usage().threads();
            case OPEN_FILES -> sample.usage().openFiles();
        };
    }

    private long median(List<Sample> samples) {
        return samples.stream().mapToLong(this::read).sorted().toArray()[samples.size() / 2];
    }
}
