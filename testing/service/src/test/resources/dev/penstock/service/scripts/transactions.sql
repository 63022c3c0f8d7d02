--file a.csv
--| 1,ann
--| 2,bob
CREATE TABLE t (id INT, name VARCHAR);
CREATE TABLE log (note VARCHAR);
INSERT INTO t VALUES (0, 'old');

-- A transaction sees its own changes, and ROLLBACK takes back the load history too.
BEGIN;
DELETE FROM t;
COPY INTO t FROM @files;
--# status
--> LOADED
COPY INTO t FROM @files;
--> Copy executed with 0 files processed.
UPDATE t SET name = 'Bob' WHERE id = 2;
SELECT *, METADATA$FILENAME FROM t ORDER BY id;
--> 1 | ann | .../a.csv
--> 2 | Bob | .../a.csv
ROLLBACK;
SELECT * FROM t;
--> 0 | old
SHOW LOADS;
--> (no rows)

START TRANSACTION NAME nightly;
BEGIN;
--~ open already
DELETE FROM t;
COPY INTO t FROM @files;
UPDATE t SET name = 'Bob' WHERE id = 2;
DELETE FROM t WHERE id = 1;
INSERT INTO log SELECT name FROM t;
COMMIT WORK;
SELECT *, METADATA$FILENAME, (SELECT note FROM log) FROM t;
--> 2 | Bob | .../a.csv | Bob
SHOW LOADS;
--# status | rows_loaded
--> LOADED | 2

-- TRUNCATE lets the same files load again, at once.
BEGIN;
TRUNCATE t;
SELECT COUNT(*) FROM t;
--> 0
COPY INTO t FROM @files;
INSERT OVERWRITE INTO log SELECT COUNT(*) FROM t;
UPDATE log SET note = note || ' rows';
COMMIT;
SELECT COUNT(*), ANY_VALUE(note) FROM t, log;
--> 2 | 2 rows
COPY INTO t FROM @files;
--> Copy executed with 0 files processed.

-- After a failed change, what came before it cannot commit, and what follows does not run by itself.
BEGIN;
DELETE FROM t;
SELECT 1 / 0;
--! Division by zero
SELECT COUNT(*) FROM t;
--> 0
INSERT INTO t VALUES ('x', 'y');
--! 100038
INSERT INTO log VALUES ('after');
--! 090232 The transaction was rolled back, because one of its statements failed
COMMIT;
--! 090232 Nothing was committed
BEGIN;
DELETE FROM t;
INSRT INTO t VALUES (3, 'cy');
--! Syntax error
COMMIT;
--! 090232 Nothing was committed
SELECT COUNT(*), ANY_VALUE(note) FROM t, log;
--> 2 | 2 rows

-- A definition commits what came before it.
BEGIN;
DELETE FROM log;
CREATE TABLE other (id INT);
--~ the open one was committed first
ROLLBACK;
--~ No transaction is open
SELECT COUNT(*) FROM log;
--> 0

ALTER SESSION SET autocommit = FALSE;
INSERT INTO log VALUES ('undone');
ROLLBACK;
INSERT INTO log VALUES ('kept');
ALTER SESSION UNSET autocommit;
ROLLBACK;
SELECT * FROM log;
--> kept

-- PURGE waits for the commit.
BEGIN;
COPY INTO t FROM @files FORCE = TRUE PURGE = TRUE;
ROLLBACK;
SELECT COUNT($1) FROM @files;
--> 2

-- A table gains columns inside a transaction, also one that has emptied it.
--file j/more.json
--| {"id": 1, "extra": "x"}
CREATE TABLE evolving (id INT) ENABLE_SCHEMA_EVOLUTION = TRUE;
INSERT INTO evolving VALUES (0);
BEGIN;
TRUNCATE evolving;
COPY INTO evolving FROM @files/j FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
COMMIT;
SELECT * FROM evolving;
--> 1 | x

-- FORCE loads a file that the same transaction has loaded.
--file twice/a.csv
--| 1
CREATE TABLE twice (id INT);
BEGIN;
COPY INTO twice FROM @files/twice;
COPY INTO twice FROM @files/twice FORCE = TRUE;
COMMIT;
COPY INTO twice FROM @files/twice;
SELECT COUNT(*) FROM twice;
--> 2

-- A grown file whose earlier records now read differently does not undo the transaction's changes to their rows.
--file grows/a.csv
--| 1
--| 2
CREATE TABLE grows (id INT);
COPY INTO grows FROM @files/grows FILE_FORMAT = (SKIP_HEADER = 1);
--file grows/a.csv
--| 1
--| 2
--| 3
BEGIN;
DELETE FROM grows WHERE id = 2;
COPY INTO grows FROM @files/grows FILE_FORMAT = (SKIP_HEADER = 0);
--! this transaction has updated or deleted those
ROLLBACK;
BEGIN;
COPY INTO grows FROM @files/grows FILE_FORMAT = (SKIP_HEADER = 0);
DELETE FROM grows WHERE id = 2;
COMMIT;
SELECT * FROM grows ORDER BY id;
--> 1
--> 3
