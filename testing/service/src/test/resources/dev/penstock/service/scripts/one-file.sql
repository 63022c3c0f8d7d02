-- VALIDATE after a COPY that aborts gives that COPY's error.
CREATE TABLE t (id INT, name VARCHAR);
--file first/a.csv
--| 1,a
--| early,b
--file second/b.csv
--| 2,a
--| late,b
COPY INTO t FROM @files/first/ ON_ERROR = CONTINUE;
COPY INTO t FROM @files/second/;
--! late
SELECT line, rejected_record FROM TABLE(VALIDATE(t, JOB_ID => '_last'));
--> 2 | late,b
SHOW LOADS;
--# status | rows_loaded
--> LOAD_FAILED | 0
--> PARTIALLY_LOADED | 1
COPY INTO t FROM @files/first/;
SELECT line FROM TABLE(VALIDATE(t, JOB_ID => '_last'));
--> (no rows)

-- A location is a prefix, and FILES names whole files.
--file first/a.csv.a.csv
--| other,c
SELECT $1 FROM @files (FILES => ('first/a.csv'));
--> 1
--> early
SELECT $1 FROM @files (FILES => ('first/a'));
--! 091016 ...'first/a' was not found
