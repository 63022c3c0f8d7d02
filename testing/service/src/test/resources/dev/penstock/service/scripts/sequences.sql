CREATE SEQUENCE s START WITH 10 INCREMENT BY 5 COMMENT = 'fives';
SELECT s.NEXTVAL;
--> 10
CREATE TABLE t (id INT DEFAULT s.nextval, origin STRING);
INSERT INTO t (origin) VALUES ('omitted');
INSERT INTO t VALUES (DEFAULT, 'default');
INSERT INTO t SELECT main.public.s.NEXTVAL, 'select';
MERGE INTO t USING (SELECT 0 AS id) n ON t.id = n.id WHEN NOT MATCHED THEN INSERT VALUES (s.NEXTVAL, 'merge');
--file a.csv
--| copy
COPY INTO t (origin) FROM @files;
COPY INTO t FROM (SELECT s.NEXTVAL + 1, $1 || ' select' FROM @files) FORCE = TRUE;
SELECT * FROM t ORDER BY id;
--> 15 | omitted
--> 20 | default
--> 25 | select
--> 30 | merge
--> 35 | copy
--> 41 | copy select
ALTER SEQUENCE s SET INCREMENT = 1;
DESC SEQUENCE s;
--# name | next_value | interval | comment | ordered
--> S | 45 | 1 | fives | N
SELECT COUNT(DISTINCT n), MIN(n), MAX(n) FROM (SELECT s.NEXTVAL AS n FROM TABLE(GENERATOR(ROWCOUNT => 150000)));
--> 150000 | 45 | 150044
SELECT s.nextval FROM (SELECT 1 AS nextval) s;
--> 1
ALTER SEQUENCE s INCREMENT BY -1;
--! cannot change direction
ALTER SEQUENCE s SET START = 1;
--! START cannot be altered
ALTER TABLE t ADD COLUMN more INT DEFAULT s.NEXTVAL;
--! would get no value of the sequence
CREATE TABLE u (id INT DEFAULT s.NEXTVAL + 1);
--! NEXTVAL must be the whole DEFAULT
SELECT z.NEXTVAL;
--! Sequence 'MAIN.PUBLIC.Z' does not exist

ALTER SEQUENCE s RENAME TO renamed;
SELECT column_default FROM information_schema.columns WHERE column_name = 'ID';
--> MAIN.PUBLIC.RENAMED.NEXTVAL
DROP SEQUENCE renamed;
--~ This breaks table MAIN.PUBLIC.T: Sequence 'MAIN.PUBLIC.RENAMED' does not exist
INSERT INTO t (origin) VALUES ('none');
--! Sequence 'MAIN.PUBLIC.RENAMED' does not exist

CREATE SEQUENCE down START = -1 INCREMENT = -2 ORDER;
SELECT down.NEXTVAL;
--> -1
SHOW SEQUENCES;
--# name | next_value | ordered
--> DOWN | -3 | Y
CREATE OR REPLACE SEQUENCE down;
SELECT down.NEXTVAL;
--> 1
