CREATE TABLE t (id NUMBER(2), a VARCHAR(2), b INT DEFAULT 5, price NUMBER(3, 1));
INSERT INTO t VALUES (1, 'x', 10, 1.5), (2, NULL, 20, 2.5);
ALTER TABLE t RENAME COLUMN a TO name;
ALTER TABLE t RENAME COLUMN name TO id;
--! Column ID already exists
ALTER TABLE t DROP COLUMN b;
-- A new column of the old name does not get the old values.
ALTER TABLE t ADD COLUMN b INT DEFAULT 7;
SELECT id, name, b FROM t ORDER BY id;
--> 1 | x | 7
--> 2 | NULL | 7
ALTER TABLE t DROP COLUMN nme;
--! has no column NME. Did you mean NAME?
ALTER TABLE t DROP COLUMN IF EXISTS nme;
ALTER TABLE t DROP id, name, price, b;
--! at least one column

ALTER TABLE t ALTER (COLUMN id SET DATA TYPE INT, name TYPE STRING, price NUMBER(9, 1), b SET DEFAULT 8, b COMMENT 'bee');
INSERT INTO t (id, name, price) VALUES (300, 'longer', 12345.5);
SELECT * FROM t ORDER BY id;
--> 1 | x | 1.5 | 7
--> 2 | NULL | 2.5 | 7
--> 300 | longer | 12345.5 | 8
ALTER TABLE t MODIFY COLUMN name VARCHAR(1);
--! cannot change from VARCHAR(16777216) to VARCHAR(1)
ALTER TABLE t ALTER price TYPE NUMBER(12, 2);
--! Add a column of the new type
ALTER TABLE t ALTER b SET DEFAULT 'text';
--! The DEFAULT of B is not valid

ALTER TABLE t ALTER name SET NOT NULL;
--! Column NAME holds NULL
-- A statement that fails changes nothing.
ALTER TABLE t ALTER id SET NOT NULL, price TYPE DATE;
--! cannot change
DELETE FROM t WHERE name IS NULL;
ALTER TABLE t ALTER name SET NOT NULL, b DROP DEFAULT;
DESC TABLE t;
--# name | null? | default | comment
--> ID | Y | NULL | NULL
--> NAME | N | NULL | NULL
--> PRICE | Y | NULL | NULL
--> B | Y | NULL | bee
INSERT INTO t (id) VALUES (4);
--! non-nullable column: NAME
SHOW SEGMENTS IN TABLE t;
ALTER TABLE t ALTER name DROP NOT NULL;
INSERT INTO t (id) VALUES (4);
SELECT id, b FROM t ORDER BY id;
--> 1 | 7
--> 4 | NULL
--> 300 | 8

CREATE VIEW v AS SELECT id, name FROM t;
CREATE VIEW star AS SELECT * FROM t;
ALTER TABLE t RENAME COLUMN name TO label;
--! also break view MAIN.PUBLIC.V: Invalid identifier NAME
--! This would break view MAIN.PUBLIC.STAR: Its query no longer gives the column NAME
DROP VIEW star;
CREATE PIPE listed AS COPY INTO t (id, price) FROM @files;
ALTER TABLE t DROP COLUMN price;
--! This would break pipe MAIN.PUBLIC.LISTED: Column PRICE is not in table
CREATE PIPE by_position AS COPY INTO t FROM @files;
ALTER TABLE t DROP COLUMN b;
--! pipe MAIN.PUBLIC.BY_POSITION, which fills every column by position
DROP PIPE by_position;
CREATE PIPE by_name AS COPY INTO t FROM @files FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
ALTER TABLE t RENAME COLUMN b TO c;
--~ Pipe MAIN.PUBLIC.BY_NAME matches fields by name
ALTER TABLE t DROP COLUMN c;
DROP TABLE t;
--~ This breaks pipe MAIN.PUBLIC.LISTED: Table 'MAIN.PUBLIC.T' does not exist
--~ This breaks view MAIN.PUBLIC.V

ALTER TABLE IF EXISTS absent ALTER a SET NOT NULL;
ALTER TABLE absent ALTER a SET NOT NULL;
--! does not exist
