--file in/a.csv
--| " Full Name ",ID,extra
--| Ada,1,x
--file in/b.csv
--| id;full_name
--| 2;Grace
CREATE FILE FORMAT named PARSE_HEADER = TRUE;
CREATE TABLE t (id INT, full_name VARCHAR, absent DATE, line INT);
COPY INTO t FROM @files/in/ MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
--! needs PARSE_HEADER = TRUE
COPY INTO t FROM @files/in/ FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE
  INCLUDE_METADATA = (line = METADATA$FILE_ROW_NUMBER);
SELECT * FROM t;
--> 1 | Ada | NULL | 1
--> 2 | Grace | NULL | 1
COPY INTO t FROM @files/in/b FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_SENSITIVE FORCE = TRUE;
--! No name in the file matches a column of MAIN.PUBLIC.T
--file twice/a.csv
--| id,ID
--| 1,2
COPY INTO t FROM @files/twice/ FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
--! names column ID twice

-- Inference is wide, and keeps codes as text.
--file typed/a.csv
--| n,zip,price,day,at,zoned,ok,none,us
--| 1,00501,2,2024-01-31,2024-01-31,2024-01-31T10:00:00Z,true,,01/02/2024
--file typed/b.csv
--| n,zip,price,day,at,late
--| -7,12345,2.5,2024-02-01,2024-02-01 10:00:00.123456789,x
SELECT column_name, type, expression, filenames
FROM TABLE(INFER_SCHEMA(LOCATION => '@files/typed/', FILE_FORMAT => 'named')) ORDER BY order_id;
--> n | NUMBER(38, 0) | $1::NUMBER(38, 0) | typed/a.csv, typed/b.csv
--> zip | TEXT | $2::TEXT | ...
--> price | REAL | ...
--> day | DATE | ...
--> at | TIMESTAMP_NTZ(9) | ...
--> zoned | TIMESTAMP_LTZ | ...
--> ok | BOOLEAN | ...
--> none | TEXT | ...
--> us | TEXT | ...
--> late | TEXT | $6::TEXT | typed/b.csv
SELECT column_name FROM TABLE(INFER_SCHEMA(LOCATION => '@files/in/b', FILE_FORMAT => 'named', IGNORE_CASE => TRUE));
--> ID
--> FULL_NAME
CREATE TABLE typed USING TEMPLATE (SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*)) WITHIN GROUP (ORDER BY order_id)
  FROM TABLE(INFER_SCHEMA(LOCATION => '@files/typed/', FILE_FORMAT => 'named')));
COPY INTO typed FROM @files/typed/ FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT "n", "zip", "price", "late" FROM typed;
--> 1 | 00501 | 2 | NULL
--> -7 | 12345 | 2.5 | x

-- Evolution adds what the files bring, unless the statement fails.
--file json/a.json
--| {"id": 1, "score": 2}
--file json/b.json
--| {"id": 2, "Score": 2.5, "tags": [1]}
--file bad/a.json
--| {"id": 3, "never": 1}
--file bad/b.json
--| {"id": "x"}
CREATE TABLE grows (id INT) ENABLE_SCHEMA_EVOLUTION = TRUE;
COPY INTO grows FROM @files/bad/ FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
--! Numeric value 'x'
COPY INTO grows FROM @files/json/ FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT * FROM grows;
--> 1 | 2 | NULL
--> 2 | 2.5 | [1]

-- An inferred expression finds its column where the file has it.
--file indexed/a.csv
--| ,a
--| 0,x
SELECT expression FROM TABLE(INFER_SCHEMA(LOCATION => '@files/indexed/', FILE_FORMAT => 'named'));
--> $2::TEXT

-- The elements of an outer array are its records, and a blank key is no name.
--file array/a.json
--| [{"Start Time": 1, "\u00a0": 1}, {"late": 2}]
CREATE FILE FORMAT documents TYPE = JSON;
SELECT column_name, expression FROM TABLE(INFER_SCHEMA(
  LOCATION => '@files/array/', FILE_FORMAT => 'documents', MAX_RECORDS_PER_FILE => 1, IGNORE_CASE => TRUE));
--> START_TIME | GET_IGNORE_CASE($1, 'Start Time')::NUMBER(38, 0)

-- Only a load by name remarks on names that it leaves out.
CREATE TABLE picked (id INT);
COPY INTO picked FROM (SELECT $1:id FROM @files/json/a) FILE_FORMAT = documents;
SHOW LOADS LIMIT 1;
--# notes
--> NULL

-- A missing key takes the column's default, and one that is null stays NULL.
--file defaults/a.json
--| {"id": 1}
--| {"id": 2, "src": null, "n": 50}
--| {"id": 3, "src": "app"}
--file defaults/b.csv
--| id
--| 4
CREATE TABLE visits (id INT, src VARCHAR DEFAULT 'web', n INT AUTOINCREMENT);
COPY INTO visits FROM @files/defaults/a FILE_FORMAT = documents MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT * FROM visits;
--> 1 | web | 1
--> 2 | NULL | 50
--> 3 | app | 2
COPY INTO visits FROM @files/defaults/b FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT src FROM visits WHERE id = 4;
--> web
SHOW LOADS LIMIT 1;
--# notes
--> Columns that the file lacks got their defaults: SRC, N.

-- A blank key cannot become a column, so its value would be lost.
--file blank/a.json
--| {"  ": 1}
COPY INTO grows FROM @files/blank/ FILE_FORMAT = documents MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
--! The key '  ' is blank

-- Evolution finds the header where the load does, and inference does not take a title for it.
--file titled/a.csv
--| Scores of May
--| id;score;bonus
--| 7;1;2
COPY INTO grows FROM @files/titled/ FILE_FORMAT = named MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
SELECT * FROM grows WHERE id = 7;
--> 7 | 1 | NULL | 2
