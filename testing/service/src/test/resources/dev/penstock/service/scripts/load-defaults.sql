--file in/a.csv
--| 1;long
--| x;bad
--file in/deep/b.csv
--| 2;b
CREATE TABLE t (id INT, name VARCHAR(2)) STAGE_FILE_FORMAT = (FIELD_DELIMITER = ';') STAGE_COPY_OPTIONS = (TRUNCATECOLUMNS = TRUE ON_ERROR = SKIP_FILE);
CREATE STAGE s URL = 'file://files/in/' COPY_OPTIONS = (ON_ERROR = CONTINUE) DIRECTORY = (ENABLE = TRUE);
-- The statement wins over the stage, and the stage over the table.
COPY INTO t FROM @s/a ON_ERROR = ABORT_STATEMENT;
--! 'x'
COPY INTO t FROM @files/in/a;
--# status
--> LOAD_FAILED
COPY INTO t FROM @s/a;
--# status
--> PARTIALLY_LOADED
SELECT * FROM t;
--> 1 | lo

CREATE FILE FORMAT f FIELD_DELIMITER = '|' SKIP_HEADER = 1 COMMENT = 'kept';
ALTER FILE FORMAT f SET FIELD_DELIMITER = ';';
ALTER FILE FORMAT f SET STRIP_OUTER_ARRAY = TRUE;
--! not an option of a CSV file format
ALTER STAGE s SET FILE_FORMAT = f;
SELECT $2 FROM @s/a;
--> bad
SHOW FILE FORMATS;
--# comment
--> kept
DESC STAGE s;
SELECT "property_value" FROM TABLE(RESULT_SCAN(LAST_QUERY_ID())) WHERE "property" IN ('ON_ERROR', 'ENABLE') ORDER BY 1;
--> CONTINUE
--> true
ALTER STAGE s SET COPY_OPTIONS = (FILES = ('a'));
--! FILES belongs in a COPY statement
ALTER TABLE t SET STAGE_COPY_OPTIONS = (ON_EROR = CONTINUE);
--! Did you mean ON_ERROR?
-- A pipe takes only the options that a pipe can have.
ALTER STAGE s SET COPY_OPTIONS = (PURGE = TRUE ON_ERROR = ABORT_STATEMENT);
CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @s;
ALTER FILE FORMAT f RENAME TO g;
--~ This breaks pipe MAIN.PUBLIC.P

ALTER STAGE s REFRESH;
--~ REFRESH has no effect
SELECT relative_path, d.size FROM DIRECTORY(@s) d ORDER BY 1;
--> a.csv | 13
--> deep/b.csv | 4
SELECT * FROM DIRECTORY(@files);
--! DIRECTORY = (ENABLE = TRUE)
SELECT pipe_name, is_autoingest_enabled, definition FROM information_schema.pipes;
--> P | YES | COPY INTO t FROM @s
SELECT stage_name, stage_type FROM information_schema.stages ORDER BY 1;
--> FILES | External Named
--> S | External Named

COMMENT ON STAGE s IS 'landing';
COMMENT ON COLUMN main.public.t.id IS 'key';
COMMENT IF EXISTS ON TABLE missing IS 'none';
SELECT s.comment, c.comment FROM information_schema.stages s, information_schema.columns c WHERE stage_name = 'S' AND column_name = 'ID';
--> landing | key
