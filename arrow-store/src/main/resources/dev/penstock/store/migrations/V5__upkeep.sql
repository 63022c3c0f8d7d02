-- Empty for segments from before this migration.
ALTER TABLE segments ADD COLUMN table_name TEXT NOT NULL DEFAULT '';
-- Orders the segments that share an arrival.
ALTER TABLE segments ADD COLUMN arrival_row BIGINT NOT NULL DEFAULT 0;
ALTER TABLE segments ADD COLUMN run_count BIGINT NOT NULL DEFAULT 0;
-- The most times that compaction has copied any of the segment's rows.
ALTER TABLE segments ADD COLUMN merges INTEGER NOT NULL DEFAULT 0;

UPDATE segments SET
    run_count = (SELECT count(*) FROM row_runs WHERE segment_id = segments.id),
    arrival_row = (
        SELECT coalesce(sum(earlier.row_count), 0) FROM segments earlier
        WHERE earlier.generation = segments.generation AND earlier.arrival = segments.arrival
            AND earlier.id < segments.id AND earlier.retired_at IS NULL);

DROP INDEX segments_live;
CREATE INDEX segments_live ON segments (generation, arrival, arrival_row) WHERE retired_at IS NULL;

-- How many rows of each load DELETE has removed.
CREATE TABLE deleted_rows (
    load_id ${key},
    row_count BIGINT NOT NULL
);

ALTER TABLE leases ADD COLUMN purpose TEXT NOT NULL DEFAULT 'LOAD';

-- The highest committed lease whose row is gone. Up to here, a missing row does not mean that a lease was revoked.
CREATE TABLE lease_horizon (
    id BIGINT NOT NULL
);
INSERT INTO lease_horizon VALUES (0);

-- The lowest of each generation's committed leases whose rows are gone.
CREATE TABLE first_leases (
    generation ${key},
    lease_id BIGINT NOT NULL
);

-- When clean-up first saw the job.
ALTER TABLE copy_jobs ADD COLUMN noticed_at BIGINT;
CREATE INDEX copy_jobs_by_age ON copy_jobs (noticed_at);
