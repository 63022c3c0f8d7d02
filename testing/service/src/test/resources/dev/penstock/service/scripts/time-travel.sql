CREATE TABLE t (id INT, name VARCHAR);
INSERT INTO t VALUES (1, 'ann'), (2, 'bob');
UPDATE t SET name = 'oops';
SELECT * FROM t BEFORE (STATEMENT => LAST_QUERY_ID()) ORDER BY id;
--> 1 | ann
--> 2 | bob
SELECT was.name, now.name FROM t AT (STATEMENT => LAST_QUERY_ID(-3)) was JOIN t now USING (id) WHERE id = 2;
--> bob | oops
INSERT OVERWRITE INTO t SELECT * FROM t BEFORE (STATEMENT => LAST_QUERY_ID(-3));
SELECT name FROM t;
--> ann
--> bob

-- The past reaches across a TRUNCATE, and has the table's present columns.
TRUNCATE t;
ALTER TABLE t ADD COLUMN n INT DEFAULT 7;
SELECT * FROM t BEFORE (STATEMENT => LAST_QUERY_ID(-2));
--> 1 | ann | 7
--> 2 | bob | 7
SELECT COUNT(*) FROM t AT (STATEMENT => LAST_QUERY_ID(-3));
--> 0

-- A transaction is seen whole or not at all, and a statement on one table dates the others.
CREATE TABLE u (id INT);
INSERT INTO u VALUES (1);
BEGIN;
INSERT INTO t (id) VALUES (3);
INSERT INTO t (id) VALUES (4);
DELETE FROM u;
COMMIT;
SELECT (SELECT COUNT(*) FROM t BEFORE (STATEMENT => LAST_QUERY_ID())), (SELECT COUNT(*) FROM t AT (STATEMENT => LAST_QUERY_ID())),
  (SELECT COUNT(*) FROM u BEFORE (STATEMENT => LAST_QUERY_ID()));
--> 0 | 2 | 1
SELECT COUNT(*) FROM t AT (STATEMENT => LAST_QUERY_ID(-7));
--> 0
CREATE TABLE marks AS SELECT CURRENT_TIMESTAMP AS mark;
DELETE FROM t WHERE id = 3;
SELECT id FROM t AT (TIMESTAMP => (SELECT mark FROM marks)) ORDER BY id;
--> 3
--> 4
SELECT id FROM t AT (OFFSET => 0);
--> 4
SELECT id FROM t AT (TIMESTAMP => CURRENT_TIMESTAMP) AS x;
--> 4

-- AT and BEFORE are aliases too.
SELECT at.id, before.x FROM t at, t before (x);
--> 4 | 4

SELECT * FROM t AT (OFFSET => -60 * 60);
--! 000707 Time travel data is not available for table MAIN.PUBLIC.T. The table did not exist until
SELECT * FROM t AT (TIMESTAMP => '2001-01-01 08:00');
--! 000707 ...did not exist
SELECT * FROM t AT (TIMESTAMP => '2999-01-01');
--! 000707 Future data
SELECT * FROM t AT (OFFSET => 60);
--! must be negative
SELECT * FROM t AT (OFFSET => NULL);
--! cannot be NULL
SELECT * FROM t BEFORE (STATEMENT => 'unknown');
--! 000707 ...statement 'unknown'
SELECT * FROM t AT (STREAM => 's');
--! but not STREAM
WITH t AS (SELECT 1) SELECT * FROM t AT (OFFSET => 0);
--! only a stored table
CREATE TABLE fresh AS SELECT 1 AS id;
SELECT * FROM fresh BEFORE (STATEMENT => LAST_QUERY_ID());
--! 000707 ...did not exist

-- Retention.
SHOW TABLES LIKE 't';
--# retention_time
--> 1
ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 91;
--! from 0 to 90
ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 0;
SELECT * FROM t AT (OFFSET => 0);
--! 000707 ...keeps no past
ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 30;
SELECT * FROM t AT (TIMESTAMP => (SELECT mark FROM marks));
--! 000707 ...kept no past until

-- VACUUM erases the past, but not under a stream.
CREATE STREAM s ON TABLE t;
SELECT * FROM s AT (OFFSET => 0);
--! only a stored table
DELETE FROM t;
VACUUM t;
--! yet to be read by stream MAIN.PUBLIC.S
SELECT id FROM t BEFORE (STATEMENT => LAST_QUERY_ID());
--> 4
INSERT INTO u SELECT id FROM s;
VACUUM t;
SELECT * FROM t AT (OFFSET => -30);
--! 000707 ...VACUUM erased

-- A table takes its schema's retention, and a schema its database's.
CREATE DATABASE d DATA_RETENTION_TIME_IN_DAYS = 7;
CREATE TABLE a AS SELECT 1 AS id;
CREATE SCHEMA none DATA_RETENTION_TIME_IN_DAYS = 0;
CREATE TABLE b (id INT);
CREATE TABLE c (id INT) DATA_RETENTION_TIME_IN_DAYS = 2;
SHOW TABLES IN DATABASE;
--# name | rows | retention_time
--> B | 0 | 0
--> C | 0 | 2
--> A | 1 | 7
