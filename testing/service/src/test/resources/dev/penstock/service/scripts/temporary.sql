--file a.csv
--| 2;file
CREATE TABLE t (id INT, origin STRING);
INSERT INTO t VALUES (1, 'permanent');
CREATE VIEW lasting AS SELECT * FROM t;
CREATE FILE FORMAT f FIELD_DELIMITER = '|';
CREATE TEMPORARY TABLE t (id INT, origin STRING);
CREATE TEMP FILE FORMAT f FIELD_DELIMITER = ';';
CREATE TEMP STAGE s URL = 'file://files/' FILE_FORMAT = f;
CREATE TEMP VIEW passing AS SELECT * FROM t;
COPY INTO t FROM @s;
SELECT COUNT(*) FROM TABLE(VALIDATE(t, JOB_ID => '_last'));
--> 0
SHOW LOADS;
--> (no rows)
SHOW LOADS IN TABLE t;
--# status
--> LOADED
UPDATE t SET id = id + 1;
SELECT * FROM main.public.t UNION ALL SELECT * FROM lasting UNION ALL SELECT * FROM passing ORDER BY 1;
--> 1 | permanent
--> 3 | file
--> 3 | file
SHOW TABLES;
--# name | kind | rows
--> T | TABLE | 1
--> T | TEMPORARY | 1
CREATE OR REPLACE TEMPORARY TABLE t AS SELECT id + 1 AS id FROM t;
--~ This breaks view MAIN.PUBLIC.PASSING
SELECT * FROM t;
--> 4

CREATE PIPE p AS COPY INTO t FROM @files;
--! T is temporary, so nothing that outlives the session can depend on it
CREATE TABLE u (a INT);
CREATE PIPE p AS COPY INTO u FROM @s;
--! S is temporary
CREATE PIPE p AS COPY INTO u FROM @files FILE_FORMAT = f;
--! F is temporary
CREATE VIEW v AS SELECT * FROM t;
--! T is temporary
CREATE STAGE other FILE_FORMAT = f;
--! F is temporary
CREATE STREAM changes ON TABLE t;
--! T is temporary
CREATE TEMPORARY SCHEMA s;
--! cannot be TEMPORARY

-- The permanent table is back, and has not loaded the file that the temporary one did.
DROP TABLE t;
COPY INTO t FROM @s;
SELECT * FROM t ORDER BY 1;
--> 1 | permanent
--> 2 | file
