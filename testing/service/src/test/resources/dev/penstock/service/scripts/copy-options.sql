--file in/a.csv
--| 1,a
--| x,b
--| 3,c
--| 4
--file in/b.csv
--| 5,e
--file in/c.csv
--| 6,f
CREATE TABLE t (id INT, name VARCHAR);

-- Validation loads nothing.
COPY INTO t FROM @files/in/ VALIDATION_MODE = RETURN_ERRORS;
--# LINE | CHARACTER | CATEGORY | CODE | COLUMN_NAME | ROW_NUMBER | REJECTED_RECORD
--> 2 | 1 | conversion | 100038 | "T"["ID":1] | 2 | x,b
--> 4 | 2 | parsing | 100068 | NULL | 4 | 4
COPY INTO t FROM @files/in/ VALIDATION_MODE = RETURN_1_ROWS;
--> 1 | a
COPY INTO t FROM @files/in/ VALIDATION_MODE = 'RETURN_2_ROWS';
--! 100038 Numeric value 'x' is not recognized...line 2
COPY INTO t FROM @files/in/ FILES = ('b.csv', 'c.csv') VALIDATION_MODE = RETURN_9_ROWS;
--> 5 | e
--> 6 | f
SHOW LOADS;
--> (no rows)

-- FILES.
COPY INTO t FROM @files/in FILES = ('b.csv', 'gone.csv');
--! 091016 Remote file .../in/gone.csv' was not found
COPY INTO t FROM @files/in/ FILES = ('../in/b.csv');
--! cannot hold '.', '..'
COPY INTO t FROM @files/in FILES = ('b.csv');
--# file | status
--> .../in/b.csv | LOADED
COPY INTO t FROM @files/in/ FILES = ('b.csv', 'gone.csv') ON_ERROR = CONTINUE;
--# status | errors_seen | first_error
--> LOAD_SKIPPED | 1 | File was loaded before.
--> LOAD_FAILED | 1 | Remote file ...

-- Rejected rows are kept, and a file that has any is not purged.
COPY INTO t FROM @files/in/ ON_ERROR = CONTINUE RETURN_FAILED_ONLY = TRUE PURGE = TRUE;
--# file | status | rows_parsed | rows_loaded | error_limit | errors_seen
--> .../a.csv | PARTIALLY_LOADED | 4 | 2 | 4 | 2
--~ a.csv was not purged: some of its rows were rejected
SELECT "status" FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));
--> PARTIALLY_LOADED
SELECT line, rejected_record FROM TABLE(VALIDATE(t, JOB_ID => '_last'));
--> 2 | x,b
--> 4 | 4
SELECT COUNT(*) FROM TABLE(VALIDATE(t, JOB_ID => LAST_QUERY_ID(-3)));
--> 2
SELECT * FROM TABLE(VALIDATE(t, JOB_ID => 'nothing'));
--! No COPY into MAIN.PUBLIC.T has the JOB_ID
COPY INTO t FROM @files/in/ VALIDATION_MODE = RETURN_ALL_ERRORS;
--# LINE
--> 2
--> 4
SELECT DISTINCT SPLIT_PART(METADATA$FILENAME, '/', -1) FROM @files/in/ ORDER BY 1;
--> a.csv
--> b.csv
SELECT status, row_count, error_count FROM TABLE(INFORMATION_SCHEMA.COPY_HISTORY(
  TABLE_NAME => 't', START_TIME => DATEADD(hours, -1, CURRENT_TIMESTAMP()))) ORDER BY 1;
--> Load failed | 0 | 1
--> Load failed | 0 | 1
--> Loaded | 1 | 0
--> Loaded | 1 | 0
--> Partially loaded | 2 | 2
SELECT COUNT(*) FROM TABLE(COPY_HISTORY(TABLE_NAME => 't', START_TIME => '2020-01-01', END_TIME => '2020-01-02'));
--> 0
SELECT table_name, SUM(row_count) FROM information_schema.load_history GROUP BY 1;
--> T | 4

-- SIZE_LIMIT takes files until it is passed, and gets on when it is run again.
--file sized/1.csv
--| 1,a
--file sized/2.csv
--| 2,b
--file sized/3.csv
--| 3,c
COPY INTO t FROM @files/sized/ SIZE_LIMIT = 5;
--# file
--> .../1.csv
--> .../2.csv
COPY INTO t FROM @files/sized/ SIZE_LIMIT = 0;
--# file
--> .../3.csv

-- Nor does a file that keeps failing use it up.
--file stuck/1.csv
--| x,a
--file stuck/2.csv
--| 2,b
COPY INTO t FROM @files/stuck/ SIZE_LIMIT = 0 ON_ERROR = SKIP_FILE;
--# status
--> LOAD_FAILED
COPY INTO t FROM @files/stuck/ SIZE_LIMIT = 0 ON_ERROR = SKIP_FILE;
--# status
--> LOAD_FAILED
--> LOADED

-- A file that a pipe has yet to load is not purged.
CREATE TABLE other (id INT, name VARCHAR);
CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO other FROM @files/sized/;
COPY INTO t FROM @files/sized/1 FORCE = TRUE PURGE = TRUE;
--~ pipe MAIN.PUBLIC.P has yet to load it
SELECT * FROM TABLE(VALIDATE_PIPE_LOAD(PIPE_NAME => 'p', START_TIME => '2020-01-01'));
--> (no rows)
