--file csv/a.csv
--| id,at,doc
--| 1,2024-01-31 10:00:00 UTC,"{""a"":{""b"":[7]}}"
--| 2.5,2024-02-01 11:00:00 UTC,oops
CREATE FILE FORMAT headed SKIP_HEADER = 1;
SELECT t.$1, t.$4, METADATA$FILE_ROW_NUMBER FROM @files/csv/ (FILE_FORMAT => headed) t;
--> 1 | NULL | 1
--> 2.5 | NULL | 2
SELECT $1 FROM @files/csv LIMIT 1;
--> id

CREATE TABLE t (n INT AUTOINCREMENT, id INT, at TIMESTAMP, b INT, origin VARCHAR DEFAULT 'file', line INT);
COPY INTO t (id, at, b, line)
  FROM (SELECT t.$1::INT, REPLACE(t.$2, ' UTC', ''), PARSE_JSON($3):a.b[0], METADATA$FILE_ROW_NUMBER FROM @files/csv/ t)
  FILE_FORMAT = headed ON_ERROR = CONTINUE;
--# status | first_error_line | first_error_column_name
--> PARTIALLY_LOADED | 3 | "T"["B":3]
SELECT * FROM t;
--> 1 | 1 | 2024-01-31 10:00:00 | 7 | file | 1

-- A cast rounds; a bare field does not.
CREATE TABLE whole (id INT);
COPY INTO whole FROM (SELECT $1 FROM @files/csv/ (FILE_FORMAT => 'headed'));
--! Numeric value '2.5'
COPY INTO whole FROM (SELECT $1::INT FROM @files/csv/ (FILE_FORMAT => 'headed'));
SELECT * FROM whole;
--> 1
--> 3
COPY INTO whole FROM (SELECT $1, $2 FROM @files/csv/);
--! 002020 ... expecting 1 but got 2
COPY INTO whole FROM (SELECT x.$1 FROM @files/csv/ t);
--! X is not the stage's alias

-- A header does not load as data under a SELECT either.
CREATE TABLE texts (id VARCHAR, at VARCHAR);
COPY INTO texts FROM (SELECT $1, UPPER($2) FROM @files/csv/);
--! Set SKIP_HEADER = 1

--file json/a.json
--| {"id": 1, "who": {"name": "Ada"}, "tags": ["x"]}
--| {"id": "2", "who": null}
CREATE TABLE people (id INT, name VARCHAR, tags VARIANT, shout VARCHAR);
COPY INTO people FROM @files/json/ FILE_FORMAT = (TYPE = JSON);
--! 002019 ... one and only one column
COPY INTO people FROM (SELECT $1:id::INT, $1:who.name::STRING, $1:tags, UPPER($1:who.name) FROM @files/json/) FILE_FORMAT = (TYPE = JSON);
SELECT * FROM people;
--> 1 | Ada | ["x"] | ADA
--> 2 | NULL | NULL | NULL

-- A default is no value of the file, so the file's formats do not apply to it.
--file days/a.csv
--| 31/01/2024
CREATE TABLE days (day DATE, since DATE DEFAULT '2020-02-01', n NUMBER(3,2) AUTOINCREMENT START 9 INCREMENT 1);
COPY INTO days (day) FROM @files/days/ FILE_FORMAT = (DATE_FORMAT = 'DD/MM/YYYY');
SELECT * FROM days;
--> 2024-01-31 | 2020-02-01 | 9.00
COPY INTO days (day) FROM @files/days/ FORCE = TRUE;
--! 100046 The AUTOINCREMENT value 10 does not fit
