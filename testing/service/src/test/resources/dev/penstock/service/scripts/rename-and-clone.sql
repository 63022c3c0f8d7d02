--file a.csv
--| 1
CREATE TABLE t (id INT, n INT AUTOINCREMENT) COMMENT = 'first';
CREATE STREAM s ON TABLE t;
COPY INTO t (id) FROM @files;

-- A table's files and streams follow it to its new name.
ALTER TABLE t RENAME TO u;
COPY INTO u (id) FROM @files;
--> Copy executed with 0 files processed.
SELECT id FROM s;
--> 1
SELECT * FROM t;
--! 002003
ALTER TABLE IF EXISTS t RENAME TO w;
CREATE TABLE t (id INT, n INT);
ALTER TABLE t RENAME TO u;
--! 002002 ...already exists
ALTER TABLE t SWAP WITH t;
--! with itself
--file b.csv
--| 2
COPY INTO t (id) FROM @files FILES = ('b.csv');
CREATE PIPE p AS COPY INTO t (id) FROM @files;
ALTER TABLE t SWAP WITH u;
--~ Table MAIN.PUBLIC.T lacks 1 file ...ALTER PIPE MAIN.PUBLIC.P RELOAD
COPY INTO u (id) FROM @files;
--# file
--> ...a.csv
COPY INTO t (id) FROM @files;
--# file
--> ...b.csv

-- A clone has its source's rows, their files and the settings, and then goes its own way.
UPDATE t SET id = 10 WHERE id = 1;
INSERT INTO t (id) VALUES (3);
CREATE TABLE c CLONE t;
--> Table C successfully created.
INSERT INTO c (id) VALUES (4);
SELECT id, n, METADATA$FILENAME FROM c ORDER BY n;
--> 10 | 1 | .../a.csv
--> 2 | 2 | .../b.csv
--> 3 | 3 | NULL
--> 4 | 4 | NULL
COPY INTO c (id) FROM @files;
--> Copy executed with 0 files processed.
SHOW TABLES LIKE 'c';
--# comment
--> first
DELETE FROM c;
SELECT COUNT(*) FROM t;
--> 3
CREATE TABLE IF NOT EXISTS c CLONE t;
--> C already exists, statement succeeded.
CREATE TABLE c CLONE t;
--! 002002

-- A clone of the past has the files of that time, and can take its source's place.
--file c.csv
--| 5
COPY INTO t (id) FROM @files;
CREATE OR REPLACE TABLE c CLONE t BEFORE (STATEMENT => LAST_QUERY_ID());
COPY INTO c (id) FROM @files;
--# file
--> ...c.csv
TRUNCATE t;
CREATE OR REPLACE TABLE t CLONE t BEFORE (STATEMENT => LAST_QUERY_ID());
COPY INTO t (id) FROM @files;
--> Copy executed with 0 files processed.
SELECT id FROM t ORDER BY id;
--> 2
--> 3
--> 5
--> 10
CREATE TABLE old CLONE t AT (OFFSET => -3600);
--! 000707
CREATE SCHEMA other CLONE public;
--! Only a table can be cloned

-- A temporary table stays temporary, and views go by the name.
CREATE TEMPORARY TABLE scratch CLONE t;
ALTER TABLE scratch RENAME TO other;
ALTER TABLE other SWAP WITH t;
--! temporary table cannot be swapped
DROP TABLE other;
UNDROP TABLE other;
--! cannot be brought back
CREATE VIEW v AS SELECT id FROM c AT (OFFSET => 0);
SELECT COUNT(*) FROM v;
--> 4
ALTER TABLE c RENAME TO v;
--! 002002 View
ALTER TABLE c RENAME TO d;
--~ This breaks view MAIN.PUBLIC.V

-- The past may have NULL in a column that is NOT NULL now.
CREATE TABLE strict AS SELECT NULL::INT AS id;
UPDATE strict SET id = 1;
SET fix = LAST_QUERY_ID();
ALTER TABLE strict ALTER COLUMN id SET NOT NULL;
SELECT COUNT(*), COUNT(id) FROM strict BEFORE (STATEMENT => $fix) WHERE id IS NULL;
--> 1 | 0
CREATE TABLE lax CLONE strict BEFORE (STATEMENT => $fix);
--! 100072 ...held NULL then

--file renamed/e.csv
--| 6
COPY INTO strict FROM @files/renamed/;
ALTER TABLE strict RENAME TO moved;
EXPLAIN FILE '@files/renamed/e.csv';
SELECT COUNT_IF("explanation" LIKE '%renamed to MAIN.PUBLIC.MOVED.') FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));
--> 1
