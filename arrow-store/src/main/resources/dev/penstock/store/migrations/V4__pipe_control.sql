-- A load may take the place of several earlier ones.
CREATE TABLE replaced_loads (
    load_id ${key},
    replaced_by BIGINT NOT NULL
);
INSERT INTO replaced_loads SELECT replaces, min(id) FROM loads WHERE replaces IS NOT NULL GROUP BY replaces;
DROP INDEX loads_replacing;
ALTER TABLE loads DROP COLUMN replaces;

CREATE INDEX loads_by_location ON loads (location);

-- The versions that were announced, each in angle brackets.
ALTER TABLE queue ADD COLUMN etags TEXT NOT NULL DEFAULT '';
ALTER TABLE queue ADD COLUMN announced_at BIGINT NOT NULL DEFAULT 0;
-- Which of the announcements was an order to reload, or 0.
ALTER TABLE queue ADD COLUMN reload BIGINT NOT NULL DEFAULT 0;
ALTER TABLE queue ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
-- Why the file was last put off.
ALTER TABLE queue ADD COLUMN trouble TEXT;
CREATE INDEX queue_troubled ON queue (pipe, id) WHERE trouble IS NOT NULL;

CREATE INDEX set_aside_older ON set_aside (pipe, location) WHERE reason = 'OLDER';

CREATE TABLE skipped_files (
    table_name TEXT NOT NULL,
    location TEXT NOT NULL,
    etag TEXT NOT NULL,
    PRIMARY KEY (table_name, location)
) ${clustered};

-- Failed and held loads that their pipe's error integration has yet to hear of.
CREATE TABLE alerts (
    pipe TEXT NOT NULL,
    load_id BIGINT NOT NULL,
    PRIMARY KEY (pipe, load_id)
) ${clustered};
