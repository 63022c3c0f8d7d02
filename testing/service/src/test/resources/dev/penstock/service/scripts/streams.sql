CREATE TABLE t (id INT, name VARCHAR);
CREATE TABLE sink (id INT, name VARCHAR, action VARCHAR, is_update BOOLEAN, row_id VARCHAR);
INSERT INTO t VALUES (1, 'ann'), (2, 'bob'), (3, 'cy');
CREATE STREAM s ON TABLE t COMMENT = 'all changes';
CREATE STREAM appends ON TABLE t APPEND_ONLY = TRUE;
CREATE STREAM initial ON TABLE t SHOW_INITIAL_ROWS = TRUE;
SELECT SYSTEM$STREAM_HAS_DATA('s'), SYSTEM$STREAM_HAS_DATA('public.initial');
--> false | true

-- A standard stream gives the net change, and an append-only one each new row as it came.
INSERT INTO t VALUES (4, 'dee'), (5, 'eve');
UPDATE t SET name = UPPER(name) WHERE id IN (1, 4);
UPDATE t SET name = name WHERE id = 3;
DELETE FROM t WHERE id IN (2, 5);
SELECT * FROM s ORDER BY id, METADATA$ACTION;
--# ID | NAME | METADATA$ACTION | METADATA$ISUPDATE
--> 1 | ann | DELETE | true
--> 1 | ANN | INSERT | true
--> 2 | bob | DELETE | false
--> 4 | DEE | INSERT | false
SELECT COUNT(DISTINCT METADATA$ROW_ID) FROM s x WHERE x.id = 1;
--> 1
SELECT id, name, METADATA$ACTION FROM appends ORDER BY id;
--> 4 | dee | INSERT
--> 5 | eve | INSERT
SELECT LISTAGG(name, ',') WITHIN GROUP (ORDER BY id) FROM initial;
--> ann,bob,cy
CREATE TABLE first_rows AS SELECT id FROM initial;
SELECT COUNT(*) FROM initial;
--> 4

-- Only a change that commits moves a stream, and it moves past the rows that it filtered out too.
INSERT INTO sink SELECT * FROM s WHERE 1 / (id - 4) < 0;
--! Division by zero
BEGIN;
INSERT INTO sink SELECT * FROM s;
--> 4
ROLLBACK;
BEGIN;
INSERT INTO sink SELECT * FROM s WHERE id = 1;
--> 2
INSERT INTO t VALUES (6, 'fay');
INSERT INTO sink SELECT * FROM s WHERE id > 3;
--> 1
COMMIT;
SELECT id FROM s;
--> 6
DELETE FROM sink WHERE id IN (SELECT id FROM s);
SELECT SYSTEM$STREAM_HAS_DATA('s'), SYSTEM$STREAM_HAS_DATA('appends');
--> false | true

-- A stream follows new columns, and TRUNCATE shows as deletes.
ALTER TABLE t ADD COLUMN n INT DEFAULT 1;
TRUNCATE t;
SELECT id, n, METADATA$ACTION FROM s ORDER BY id;
--> 1 | 1 | DELETE
--> 3 | 1 | DELETE
--> 4 | 1 | DELETE
--> 6 | 1 | DELETE
SELECT COUNT(*) FROM appends;
--> 3
VACUUM t;
--! yet to be read by stream MAIN.PUBLIC.S

ALTER STREAM appends SET COMMENT = 'new rows';
SHOW STREAMS;
--# name | table_name | mode | stale | comment
--> APPENDS | MAIN.PUBLIC.T | APPEND_ONLY | false | new rows
--> INITIAL | MAIN.PUBLIC.T | DEFAULT | false |
--> S | MAIN.PUBLIC.T | DEFAULT | false | all changes
CREATE STREAM IF NOT EXISTS s ON TABLE t;
SELECT COUNT(*) FROM s;
--> 4
CREATE OR REPLACE STREAM s ON TABLE t;
SELECT COUNT(*) FROM s;
--> 0
DROP STREAM initial;
DROP STREAM appends;
VACUUM t;

DELETE FROM s;
--! S is a stream, which can only be read
CREATE STREAM v ON VIEW t;
--! A stream can be on a table only
CREATE STREAM v ON TABLE t INSERT_ONLY = TRUE;
--! INSERT_ONLY
SELECT SYSTEM$STREAM_HAS_DATA('missing');
--! 002003
CREATE OR REPLACE TABLE t (id INT);
SELECT * FROM s;
--! 091901 The table of stream MAIN.PUBLIC.S, MAIN.PUBLIC.T, was dropped or replaced
DESC STREAM s;
--# stale
--> true

-- A stream names its dropped table by the name that UNDROP takes.
CREATE TABLE blue (id INT);
CREATE TABLE green (id INT);
CREATE STREAM follower ON TABLE blue;
INSERT INTO blue VALUES (1);
ALTER TABLE blue SWAP WITH green;
DROP TABLE green;
SELECT id FROM follower;
--! MAIN.PUBLIC.GREEN, was dropped or replaced
UNDROP TABLE green;
SELECT id FROM follower;
--> 1
