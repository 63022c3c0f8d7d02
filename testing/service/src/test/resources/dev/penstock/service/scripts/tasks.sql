-- Defining tasks. No daemon runs here, so none of them runs.
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;

CREATE TASK root WAREHOUSE = compute_wh SCHEDULE = '1 minute' ERROR_ON_NONDETERMINISTIC_MERGE = FALSE COMMENT = 'first'
WHEN SYSTEM$STREAM_HAS_DATA('s') AS INSERT INTO t SELECT id FROM s;
--> Task ROOT successfully created.
--~ WAREHOUSE has no effect
CREATE TASK child AFTER root AS BEGIN DELETE FROM t; INSERT INTO t VALUES (1); END;
SHOW TASKS;
--# name | schedule | predecessors | state | definition
--> CHILD | NULL | ["MAIN.PUBLIC.ROOT"] | suspended | BEGIN DELETE FROM t; INSERT INTO t VALUES (1); END
--> ROOT | 1 minute | [] | suspended | INSERT INTO t SELECT id FROM s

ALTER TASK child RESUME;
SHOW TASK STATUS LIKE 'child';
--# task | state | reason
--> MAIN.PUBLIC.CHILD | STARTED | It comes after MAIN.PUBLIC.ROOT, which is suspended.
ALTER TASK root SET SCHEDULE = 'USING CRON 0 0 * * * UTC', COMMENT = 'daily';
ALTER TASK root UNSET WAREHOUSE, ERROR_ON_NONDETERMINISTIC_MERGE;
ALTER TASK root MODIFY AS SELECT 1;
ALTER TASK root REMOVE WHEN;
ALTER TASK root RESUME;
DESC TASK root;
--# comment | warehouse | schedule | state | definition | condition
--> daily | NULL | USING CRON 0 0 * * * UTC | started | SELECT 1 | NULL
COMMENT ON TASK child IS 'second';
SELECT REGEXP_REPLACE(GET_DDL('TASK', 'child'), '\\s+', ' ');
--> CREATE OR REPLACE TASK CHILD COMMENT = 'second' AFTER MAIN.PUBLIC.ROOT AS BEGIN DELETE FROM t; INSERT INTO t VALUES (1); END;
SELECT POSITION('TASK MAIN.PUBLIC.ROOT' IN ddl) < POSITION('TASK MAIN.PUBLIC.CHILD' IN ddl) FROM (SELECT GET_DDL('SCHEMA', 'public') AS ddl);
--> true
EXECUTE TASK root;
--> Task ROOT is scheduled to run immediately.
--~ Only a daemon runs tasks
SELECT name FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(RESULT_LIMIT => 5, TASK_NAME => 'root'));
--> (no rows)

-- A replaced task is suspended, and keeps those that come after it.
CREATE OR REPLACE TASK root AS ALTER PIPE IF EXISTS p REFRESH;
SHOW TASKS;
--# name | predecessors | state
--> CHILD | ["MAIN.PUBLIC.ROOT"] | started
--> ROOT | [] | suspended
ALTER TASK root RESUME;
--! Nothing would start task MAIN.PUBLIC.ROOT
ALTER TASK root ADD AFTER child;
--! would then wait for itself
ALTER TASK child SET SCHEDULE = '10 M';
--! not both
ALTER TASK child MODIFY WHEN SYSTEM$STREAM_HAS_DATA('other');
--~ Stream MAIN.PUBLIC.OTHER does not exist
ALTER TASK child REMOVE AFTER root;
--~ is now suspended
DROP TASK child;
ALTER TASK IF EXISTS child SUSPEND;
EXECUTE TASK child;
--! 002003 Task 'MAIN.PUBLIC.CHILD' does not exist

CREATE TASK k AFTER nobody AS SELECT 1;
--! Task 'MAIN.PUBLIC.NOBODY' does not exist
CREATE TASK k SCHEDUL = '1 MINUTE' AS SELECT 1;
--! Did you mean SCHEDULE?
CREATE TASK k SCHEDULE = 'USING CRON 0 0 * * *' AS SELECT 1;
--! and then a time zone
CREATE TASK k ALLOW_OVERLAPPING_EXECUTION = TRUE AS SELECT 1;
--! never overlap
CREATE TASK k FINALIZE = root AS SELECT 1;
--! FINALIZE is not supported
CREATE TASK k AS BEGIN DELETE FROM t; DROP TABLE t; END;
--! a task of its own
CREATE TASK k AS BEGIN DELETE FROM t; COMMIT; DELETE FROM t; END;
--! one transaction
CREATE TASK k AS BEGIN LET a := 1; END;
--! LET is Snowflake Scripting
CREATE TASK k AS DECLARE a INT; BEGIN DELETE FROM t; END;
--! DECLARE is Snowflake Scripting
CREATE TASK k AS BEGIN DELETE FROM t END;
--! This BEGIN has no END
CREATE TASK k AS USE SCHEMA public;
--! cannot change its session
CREATE TASK k AS COPY INTO t FROM 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'b');
--! cannot hold credentials
