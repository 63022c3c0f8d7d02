-- For reports on a span of time.
CREATE INDEX loads_by_pipe_time ON loads (pipe, finished_at, id) WHERE pipe IS NOT NULL;
CREATE INDEX loads_by_table_time ON loads (table_name, finished_at, id);

-- What each pipe has loaded, less the loads that were replaced.
CREATE TABLE pipe_totals (
    pipe TEXT PRIMARY KEY,
    file_count BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    last_loaded_at BIGINT NOT NULL
);
INSERT INTO pipe_totals
SELECT pipe,
    sum(CASE WHEN load_id IS NULL THEN 1 ELSE 0 END),
    sum(CASE WHEN load_id IS NULL THEN rows_loaded ELSE 0 END),
    max(finished_at)
FROM loads LEFT JOIN replaced_loads ON load_id = id
WHERE pipe IS NOT NULL AND status IN ('LOADED', 'PARTIALLY_LOADED') GROUP BY pipe;

-- For a COPY that aborted, the last statement that had succeeded in its session.
ALTER TABLE copy_jobs ADD COLUMN previous_query_id TEXT;
CREATE INDEX copy_jobs_aborted ON copy_jobs (previous_query_id) WHERE previous_query_id IS NOT NULL;

-- The only version that an order to reload is for, or NULL for any.
ALTER TABLE queue ADD COLUMN reload_etag TEXT;
