ALTER TABLE loads ADD COLUMN error_limit BIGINT NOT NULL DEFAULT 1;

CREATE TABLE rejected_rows (
    load_id BIGINT NOT NULL,
    row_number BIGINT NOT NULL,
    error TEXT NOT NULL,
    error_code TEXT NOT NULL,
    error_state TEXT NOT NULL,
    error_line BIGINT NOT NULL,
    error_character BIGINT NOT NULL,
    error_column TEXT,
    start_line BIGINT NOT NULL,
    raw_text TEXT NOT NULL,
    PRIMARY KEY (load_id, row_number)
);

-- Which lease, and so which loads, each manual COPY had.
CREATE TABLE copy_jobs (
    query_id TEXT PRIMARY KEY,
    table_name TEXT NOT NULL,
    lease_id BIGINT NOT NULL
);
CREATE INDEX copy_jobs_by_table ON copy_jobs (table_name, lease_id);
