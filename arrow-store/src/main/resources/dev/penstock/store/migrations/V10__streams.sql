-- The last version that an UPDATE, DELETE or MERGE made. A transaction with an older snapshot may not run another.
ALTER TABLE table_versions ADD COLUMN rewritten_version BIGINT NOT NULL DEFAULT 0;

-- For the turn of a transaction that already has one at another table, the id of that first turn.
ALTER TABLE leases ADD COLUMN first_turn BIGINT;

-- The version of its table up to which each stream has been consumed.
CREATE TABLE stream_positions (
    stream_id ${key},
    version BIGINT NOT NULL,
    -- 1 while the stream has yet to give the rows that the table had at that version.
    shows_initial_rows INTEGER NOT NULL
);
