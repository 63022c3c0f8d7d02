--file a.csv
--| 1
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
COPY INTO t FROM @files;
DROP TABLE t;
SHOW TABLES HISTORY;
--# name | rows | retention_time | dropped_on
--> T | 1 | 1 | 2...
SELECT * FROM s;
--! was dropped or replaced
UNDROP TABLE t;
--> Table T successfully restored.
SELECT id, METADATA$ACTION FROM s;
--> 1 | INSERT
UNDROP TABLE t;
--! 002003 ...cannot be brought back

-- A table that was replaced comes back with its own record of files.
CREATE OR REPLACE TABLE t (id INT);
--file b.csv
--| 2
COPY INTO t FROM @files;
UNDROP TABLE t;
--! 002002 ...RENAME it first
ALTER TABLE t RENAME TO newer;
CREATE TABLE t (id INT) DATA_RETENTION_TIME_IN_DAYS = 0;
CREATE PIPE p AS COPY INTO t FROM @files;
DROP TABLE t;
UNDROP TABLE t;
--~ lacks 1 file ...RELOAD
COPY INTO t FROM @files;
--# file | status
--> ...b.csv | LOADED
SELECT id FROM t ORDER BY id;
--> 1
--> 2
DROP PIPE p;

-- The last to be dropped comes back first.
CREATE OR REPLACE TABLE v AS SELECT 1 AS id;
CREATE OR REPLACE TABLE v AS SELECT 2 AS id;
DROP TABLE v;
UNDROP TABLE v;
ALTER TABLE v RENAME TO v2;
UNDROP TABLE v;
SELECT * FROM v, v2;
--> 1 | 2
DROP TABLE v;
VACUUM v;
--# segments_removed
--> 1
UNDROP TABLE v;
--! cannot be brought back

-- A schema comes back with all that it held, and its streams go on where they were.
CREATE DATABASE d;
CREATE SCHEMA x;
CREATE TABLE kept (id INT);
CREATE STREAM unread ON TABLE kept;
INSERT INTO kept VALUES (5);
CREATE TABLE unkept (id INT) DATA_RETENTION_TIME_IN_DAYS = 0;
CREATE FILE FORMAT f;
CREATE OR REPLACE SCHEMA x;
SHOW SCHEMAS HISTORY LIKE 'x';
--# name | dropped_on
--> X | NULL
--> X | 2...
CREATE FILE FORMAT g;
UNDROP SCHEMA x;
--! already exists, and holds D.X.G
DROP FILE FORMAT g;
UNDROP SCHEMA x;
--~ Table D.X.UNKEPT is not back
SELECT id FROM unread;
--> 5
DESC FILE FORMAT f;
DROP DATABASE d;
UNDROP TABLE d.x.kept;
--! Database 'D' does not exist
UNDROP DATABASE d;
--> Database D successfully restored.
SELECT id FROM d.x.unread;
--> 5
UNDROP STAGE files;
--! takes a TABLE, SCHEMA or DATABASE
SHOW STAGES HISTORY;
--! Only TABLES
