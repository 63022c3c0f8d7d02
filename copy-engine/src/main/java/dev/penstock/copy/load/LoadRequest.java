package dev.penstock.copy.load;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.leases.Lease;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to load some files with one plan, under one lease.
 *
 * @param source the store that the plan's stage is in
 * @param pipe null for a manual COPY
 */
public record LoadRequest(
        CopyPlan plan,
        ObjectStore source,
        Lease lease,
        List<File> files,
        @Nullable Pipe pipe) {
    /**
     * One file.
     *
     * @param size a hint, negative if unknown
     * @param etag as a listing gave it just now, which saves asking the store again
     * @param attempts how often it has been tried before
     * @param announced the ETags of its events, or none unless every one of them had one
     * @param reload whether it replaces all its earlier rows, whatever its content
     * @param reloadEtag the only version that the reload is for, if there is one
     */
    public record File(
            Location location,
            long size,
            @Nullable String etag,
            Instant arrived,
            int attempts,
            List<String> announced,
            boolean reload,
            @Nullable String reloadEtag) {
        public File(Location location, long size, @Nullable String etag, Instant arrived, int attempts) {
            this(location, size, etag, arrived, attempts, List.of(), false, null);
        }
    }
}
