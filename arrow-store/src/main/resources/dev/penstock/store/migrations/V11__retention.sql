-- One line for each table that keeps its past. Its hold in version_holds has the holder 'retention'.
CREATE TABLE table_retention (
    table_id ${key},
    retention_days INTEGER NOT NULL,
    -- The earliest time at which the held version was the current one, and why nothing earlier is kept.
    kept_since BIGINT NOT NULL,
    cause TEXT NOT NULL,
    -- The statement that created the table or gave it a retention, until the hold first moves.
    query_id TEXT
);

-- What UNDROP can bring back.
CREATE TABLE dropped_objects (
    -- The version of the definitions that first lacked it. A schema and its contents share one.
    drop_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    dropped_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- For a table, the generation whose segments are kept. It is NULL once a table in a dropped schema is erased.
    generation BIGINT,
    PRIMARY KEY (drop_id, name, kind)
);
CREATE INDEX dropped_objects_by_expiry ON dropped_objects (expires_at);
CREATE INDEX dropped_objects_by_generation ON dropped_objects (generation) WHERE generation IS NOT NULL;

-- How many records of its file had been taken after the load, for a clone of an earlier version.
ALTER TABLE resumed_loads ADD COLUMN record_count BIGINT NOT NULL DEFAULT 0;
CREATE INDEX resumed_loads_by_load ON resumed_loads (load_id);
UPDATE resumed_loads SET record_count = files.record_count FROM loaded_files files WHERE files.load_id = resumed_loads.load_id;
