-- Runs on both SQLite and PostgreSQL. Times are epoch milliseconds; names are spelt as in SQL.

CREATE TABLE definition_state (
    version BIGINT NOT NULL,
    next_id BIGINT NOT NULL
);
INSERT INTO definition_state VALUES (0, 1);

CREATE TABLE definitions (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (name, kind)
);

CREATE TABLE leases (
    id ${identity},
    generation BIGINT NOT NULL,
    state TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX leases_uncommitted ON leases (id) WHERE state <> 'COMMITTED';

CREATE TABLE segments (
    id ${key},
    generation BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    path TEXT NOT NULL,
    row_count BIGINT NOT NULL,
    byte_count BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    ranges ${bytes} NOT NULL,
    retired_at BIGINT
);
CREATE INDEX segments_live ON segments (generation, arrival, id) WHERE retired_at IS NULL;
CREATE INDEX segments_retired ON segments (retired_at) WHERE retired_at IS NOT NULL;

CREATE TABLE row_runs (
    segment_id BIGINT NOT NULL,
    first_row BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    load_id BIGINT NOT NULL,
    PRIMARY KEY (segment_id, first_row)
) ${clustered};
CREATE INDEX row_runs_by_load ON row_runs (load_id);

CREATE TABLE loads (
    id ${key},
    table_name TEXT NOT NULL,
    pipe TEXT,
    location TEXT NOT NULL,
    status TEXT NOT NULL,
    size BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    etag TEXT NOT NULL,
    rows_parsed BIGINT NOT NULL,
    rows_loaded BIGINT NOT NULL,
    rows_rejected BIGINT NOT NULL,
    error TEXT,
    error_code TEXT,
    error_state TEXT,
    error_line BIGINT NOT NULL,
    error_character BIGINT NOT NULL,
    error_column TEXT,
    notes TEXT NOT NULL,
    arrived_at BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    replaces BIGINT
);
CREATE INDEX loads_by_table ON loads (table_name, id);
CREATE INDEX loads_by_pipe ON loads (pipe, id) WHERE pipe IS NOT NULL;
CREATE INDEX loads_replacing ON loads (replaces) WHERE replaces IS NOT NULL;

CREATE TABLE loaded_files (
    table_name TEXT NOT NULL,
    location TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    generation BIGINT NOT NULL,
    size BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    etag TEXT NOT NULL,
    PRIMARY KEY (table_name, location)
) ${clustered};

CREATE TABLE queue (
    id ${identity},
    pipe TEXT NOT NULL,
    location TEXT NOT NULL,
    size BIGINT NOT NULL,
    arrived_at BIGINT NOT NULL,
    announcements BIGINT NOT NULL DEFAULT 1,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at BIGINT NOT NULL DEFAULT 0,
    lease_id BIGINT,
    UNIQUE (pipe, location)
);
CREATE INDEX queue_in_order ON queue (pipe, id);
CREATE INDEX queue_claimed ON queue (lease_id) WHERE lease_id IS NOT NULL;

CREATE TABLE queue_sizes (
    pipe TEXT PRIMARY KEY,
    files BIGINT NOT NULL
);

CREATE TABLE set_aside (
    location TEXT NOT NULL,
    pipe TEXT NOT NULL,
    table_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    etag TEXT NOT NULL,
    PRIMARY KEY (location, pipe)
) ${clustered};
CREATE INDEX set_aside_troubled ON set_aside (pipe, reason) WHERE reason <> 'OLDER';

CREATE TABLE pipe_scopes (
    pipe TEXT NOT NULL,
    location TEXT NOT NULL,
    pattern TEXT NOT NULL,
    since BIGINT NOT NULL,
    listed BOOLEAN NOT NULL,
    PRIMARY KEY (pipe, location, pattern)
);

CREATE TABLE unreadable_messages (
    id ${identity},
    listener TEXT NOT NULL,
    source TEXT NOT NULL,
    reason TEXT NOT NULL,
    body ${bytes} NOT NULL,
    received_at BIGINT NOT NULL
);
