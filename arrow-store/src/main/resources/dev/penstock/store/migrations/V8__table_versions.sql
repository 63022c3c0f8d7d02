-- One line for each table that has ever had rows.
CREATE TABLE table_versions (
    table_id ${key},
    version BIGINT NOT NULL,
    -- Rises with every write to this line. Readers pin it, and retired segments are dated by it.
    revision BIGINT NOT NULL,
    -- The lowest version in version_holds. With none, only the current version is kept.
    held_version BIGINT,
    -- The last version that added or removed rows, which compaction does not.
    rows_changed_version BIGINT NOT NULL,
    next_row_id BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    -- 1 if rows that come from no file were added since the table was last emptied.
    has_inserted_rows INTEGER NOT NULL
);

-- Who needs a table's past, and from which version on.
CREATE TABLE version_holds (
    table_id BIGINT NOT NULL,
    holder TEXT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (table_id, holder)
) ${clustered};

-- The change that made each version above the oldest that is kept.
CREATE TABLE table_changes (
    table_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    reason TEXT NOT NULL,
    committed_at BIGINT NOT NULL,
    query_id TEXT,
    -- Rows with this id or a higher one did not exist before the change.
    first_row_id BIGINT NOT NULL,
    PRIMARY KEY (table_id, version)
) ${clustered};

-- This replaces `segments` under another name, so that an older node fails and does not read deleted rows.
CREATE TABLE table_segments (
    id ${key},
    table_id BIGINT NOT NULL,
    table_name TEXT NOT NULL,
    generation BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    arrival_row BIGINT NOT NULL,
    path TEXT NOT NULL,
    row_count BIGINT NOT NULL,
    byte_count BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    merges INTEGER NOT NULL,
    min_row_id BIGINT NOT NULL,
    max_row_id BIGINT NOT NULL,
    min_version BIGINT NOT NULL,
    max_version BIGINT NOT NULL,
    -- The number of runs in its lineage. With one, the four bounds above say all, and row_lineage has no line.
    run_count BIGINT NOT NULL,
    -- The last version that added or removed any of its rows.
    changed_version BIGINT NOT NULL,
    deleted_count BIGINT NOT NULL DEFAULT 0,
    first_deleted_at BIGINT,
    -- The version that removed the last of its rows.
    ended_version BIGINT,
    -- Set once no kept version needs the file.
    retired_revision BIGINT,
    -- Until then, an outside reader that ran SHOW SEGMENTS may be reading the file.
    shown_until BIGINT NOT NULL DEFAULT 0,
    ranges ${bytes} NOT NULL,
    -- The positions of all its removed rows, as a Roaring bitmap.
    deletion_vector ${bytes}
);
CREATE INDEX table_segments_live ON table_segments (generation, arrival, arrival_row)
    WHERE ended_version IS NULL AND retired_revision IS NULL;
CREATE INDEX table_segments_changed ON table_segments (table_id, changed_version);
CREATE INDEX table_segments_ended ON table_segments (table_id, ended_version)
    WHERE ended_version IS NOT NULL AND retired_revision IS NULL;
CREATE INDEX table_segments_retired ON table_segments (id) WHERE retired_revision IS NOT NULL;
CREATE INDEX table_segments_with_deletions ON table_segments (first_deleted_at) WHERE first_deleted_at IS NOT NULL;

-- The id and the version of each row of a segment, as compressed runs.
CREATE TABLE row_lineage (
    segment_id ${key},
    runs ${bytes} NOT NULL
);

-- The part of a deletion vector that each version above the oldest kept one added.
CREATE TABLE removed_rows (
    segment_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    table_id BIGINT NOT NULL,
    positions ${bytes} NOT NULL,
    PRIMARY KEY (segment_id, version)
);
CREATE INDEX removed_rows_by_version ON removed_rows (table_id, version);

-- The row ids that each load was given. Neither compaction nor an update changes these.
CREATE TABLE load_ranges (
    generation BIGINT NOT NULL,
    first_row_id BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    load_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (generation, first_row_id)
) ${clustered};
CREATE INDEX load_ranges_by_load ON load_ranges (load_id);

-- For each node, the lowest revision of a table that its queries may still be reading.
CREATE TABLE reader_revisions (
    node TEXT NOT NULL,
    table_id BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (table_id, node)
) ${clustered};

-- Each load that took only the new records of a grown file, under the load that read that file from its start.
CREATE TABLE resumed_loads (
    first_load_id BIGINT NOT NULL,
    load_id BIGINT NOT NULL,
    PRIMARY KEY (first_load_id, load_id)
) ${clustered};

-- Rows that were replaced because their file grew inside their record.
ALTER TABLE deleted_rows ADD COLUMN superseded_count BIGINT NOT NULL DEFAULT 0;

-- Existing tables start at version 1, with their rows numbered in order.
CREATE TABLE migrated_tables AS
SELECT CAST(${json} ->> 'id' AS BIGINT) AS table_id, CAST(${json} ->> 'generation' AS BIGINT) AS generation
FROM definitions WHERE kind = 'table';

INSERT INTO table_segments (id, table_id, table_name, generation, arrival, arrival_row, path, row_count, byte_count,
    checksum, merges, min_row_id, max_row_id, min_version, max_version, run_count, changed_version, retired_revision, ranges)
SELECT id, table_id, table_name, generation, arrival, arrival_row, path, row_count, byte_count,
    checksum, merges, end_row_id - row_count, end_row_id - 1, 1, 1, 1, 1, retired_revision, ranges
FROM (
    SELECT segments.*,
        CASE WHEN retired_at IS NULL THEN coalesce(table_id, 0) ELSE 0 END AS table_id,
        CASE WHEN retired_at IS NULL THEN NULL ELSE 0 END AS retired_revision,
        sum(row_count) OVER (
            PARTITION BY segments.generation, retired_at IS NULL ORDER BY arrival, arrival_row, id) AS end_row_id
    FROM segments LEFT JOIN migrated_tables ON migrated_tables.generation = segments.generation) numbered;

INSERT INTO load_ranges
SELECT generation, min_row_id + first_row, row_runs.row_count, load_id, 1
FROM row_runs JOIN table_segments ON table_segments.id = segment_id JOIN loads ON loads.id = load_id
WHERE retired_revision IS NULL;

INSERT INTO table_versions
SELECT table_id, 1, 1, NULL, 1, total, total,
    CASE WHEN total > (SELECT coalesce(sum(row_count), 0) FROM load_ranges WHERE load_ranges.generation = totals.generation)
        THEN 1 ELSE 0 END
FROM (
    SELECT table_id, generation, sum(row_count) AS total FROM table_segments
    WHERE retired_revision IS NULL AND table_id <> 0 GROUP BY table_id, generation) totals;

-- The generation joins the key, so that a table that is renamed, swapped or restored can keep its own record of a file.
ALTER TABLE loaded_files RENAME TO migrated_files;
CREATE TABLE loaded_files (
    table_name TEXT NOT NULL,
    location TEXT NOT NULL,
    generation BIGINT NOT NULL,
    load_id BIGINT NOT NULL,
    size BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    etag TEXT NOT NULL,
    -- The load that read the file from its start, and how many records that and the loads after it took.
    first_load_id BIGINT NOT NULL,
    record_count BIGINT NOT NULL,
    -- The load whose last row came from the last record; 0 if that record gave no row, and -1 if that is not known.
    last_row_load_id BIGINT NOT NULL,
    -- 0 if the generation got only the records by which the file grew.
    is_whole INTEGER NOT NULL,
    CONSTRAINT loaded_files_key PRIMARY KEY (table_name, location, generation)
) ${clustered};

INSERT INTO loaded_files
SELECT files.table_name, files.location, generation, load_id, files.size, files.checksum, files.etag,
    load_id, coalesce(rows_parsed, 0),
    CASE WHEN rows_parsed = 0 THEN 0
        WHEN EXISTS (SELECT 1 FROM rejected_rows WHERE rejected_rows.load_id = files.load_id AND row_number = rows_parsed) THEN 0
        WHEN EXISTS (SELECT 1 FROM deleted_rows WHERE deleted_rows.load_id = files.load_id) THEN -1
        WHEN rows_rejected = (SELECT count(*) FROM rejected_rows WHERE rejected_rows.load_id = files.load_id) THEN load_id
        ELSE -1 END,
    1
FROM migrated_files files LEFT JOIN loads ON loads.id = load_id;

DROP TABLE migrated_files;
DROP TABLE migrated_tables;
DROP TABLE row_runs;
DROP TABLE segments;
