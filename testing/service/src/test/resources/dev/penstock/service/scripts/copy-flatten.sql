--file trail/a.json.gz
--| {"Records":[{"eventName":"Get","eventTime":"2024-01-31T10:00:00Z"},
--|   {"eventName":"Put","eventTime":"soon"},
--|   {"eventName":"List"}], "region":"eu"}
CREATE FILE FORMAT docs TYPE = JSON;
CREATE TABLE events (name VARCHAR, happened TIMESTAMP, region VARCHAR, i INT, n INT, file VARCHAR);
COPY INTO events FROM (
  SELECT UPPER(f.value:eventName), f.value:eventTime, $1:region, f.index, METADATA$FILE_ROW_NUMBER, RIGHT(METADATA$FILENAME, 9)
  FROM @files/trail/ t, LATERAL FLATTEN(INPUT => t.$1:Records) f) FILE_FORMAT = docs ON_ERROR = CONTINUE;
--# status | rows_parsed | rows_loaded | first_error | first_error_line
--> PARTIALLY_LOADED | 3 | 2 | ...'soon'... The row is element 1 of $1:Records in document 1. | 2
SELECT * FROM events;
--> GET | 2024-01-31 10:00:00 | eu | 0 | 1 | a.json.gz
--> LIST | NULL | eu | 2 | 3 | a.json.gz
SELECT row_number, rejected_record FROM TABLE(VALIDATE(events, JOB_ID => '_last'));
--> 2 | {"eventName":"Put","eventTime":"soon"}

CREATE TABLE one (v VARIANT);
COPY INTO one FROM (SELECT value:eventName FROM @files/trail/, TABLE(FLATTEN($1, 'Records'))) FILE_FORMAT = docs VALIDATION_MODE = RETURN_2_ROWS;
--> "Get"
--> "Put"
COPY INTO one FROM (SELECT ARRAY_SIZE(f.this) FROM @files/trail/ CROSS JOIN LATERAL FLATTEN($1:Records) f) FILE_FORMAT = docs VALIDATION_MODE = RETURN_1_ROWS;
--> 3
COPY INTO one FROM (SELECT f.value FROM @files/trail/, LATERAL FLATTEN($1:records) f) FILE_FORMAT = docs;
--~ No document has anything to flatten at $1:records.

-- A file that is one array is flattened itself, or else is a list of documents.
--file arrays/a.json
--| [{"tags":["a","b"]}, {"tags":{"k":null,"l":1}}, {}]
CREATE TABLE pairs (seq INT, key VARCHAR, v VARIANT);
COPY INTO pairs FROM (SELECT f.seq, f.key, f.value FROM @files/arrays/, LATERAL FLATTEN($1) f) FILE_FORMAT = docs VALIDATION_MODE = RETURN_1_ROWS;
--> 1 | NULL | {"tags":["a","b"]}
COPY INTO pairs FROM (SELECT f.seq, f.key, f.value FROM @files/arrays/ LEFT JOIN LATERAL FLATTEN($1:tags, MODE => 'OBJECT') f)
  FILE_FORMAT = (TYPE = JSON STRIP_NULL_VALUES = TRUE);
SELECT * FROM pairs;
--> 1 | NULL | NULL
--> 2 | l | 1
--> 3 | NULL | NULL
CREATE PIPE p AS COPY INTO one FROM (SELECT f.value FROM @files/trail/, LATERAL FLATTEN($1:Records) f) FILE_FORMAT = docs;

COPY INTO one FROM (SELECT f.value FROM @files, LATERAL FLATTEN($1) f);
--! can FLATTEN only JSON
COPY INTO one FROM (SELECT f.value FROM @files, LATERAL FLATTEN(PARSE_JSON($1:a)) f) FILE_FORMAT = docs;
--! $1 or a path in it
COPY INTO one FROM (SELECT f.value FROM @files, LATERAL FLATTEN($1, RECURSIVE => TRUE) f) FILE_FORMAT = docs;
--! cannot FLATTEN with RECURSIVE
COPY INTO one FROM (SELECT f.name FROM @files, LATERAL FLATTEN($1) f) FILE_FORMAT = docs;
--! F.VALUE:name
COPY INTO one FROM (SELECT g.value FROM @files, LATERAL FLATTEN($1) f, LATERAL FLATTEN(f.value) g) FILE_FORMAT = docs;
--! A second FLATTEN
