--file a.csv
--| 1
CREATE TABLE t (id INT);
COPY INTO t FROM @files;

-- After TRUNCATE, a COPY loads its files again.
TRUNCATE TABLE t;
SELECT * FROM t;
--> (no rows)
COPY INTO t FROM @files;
--# rows_loaded
--> 1
TRUNCATE TABLE IF EXISTS nobody;

-- Older rows read as the default, in filters too.
ALTER TABLE t ADD COLUMN s VARCHAR NOT NULL DEFAULT 'old', n NUMBER(30, 1) DEFAULT -2, b BOOLEAN DEFAULT TRUE,
  d DATE DEFAULT '2024-01-31', empty INT;
INSERT INTO t VALUES (2, 'new', 5, FALSE, NULL, 3);
SELECT * FROM t WHERE s = 'old' AND n < 0 AND d = '2024-01-31';
--> 1 | old | -2.0 | true | 2024-01-31 | NULL
SELECT id FROM t WHERE s = 'new';
--> 2

ALTER TABLE t ADD COLUMN s INT;
--! S already exists
ALTER TABLE t ADD COLUMN IF NOT EXISTS s INT;
ALTER TABLE t ADD COLUMN x INT NOT NULL;
--! may be NULL in X, unless it has a DEFAULT
ALTER TABLE t ADD COLUMN x INT AUTOINCREMENT;
--! no AUTOINCREMENT value
ALTER TABLE nobody ADD COLUMN x INT;
--! 002003

ALTER TABLE t SET ENABLE_SCHEMA_EVOLUTION = TRUE;
ALTER TABLE t SET COMMENT = 'kept';
SHOW TABLES;
--# rows | comment | enable_schema_evolution
--> 2 | kept | Y
ALTER TABLE t SET COLOUR = 'red';
--! COLOUR is not an option of a table
