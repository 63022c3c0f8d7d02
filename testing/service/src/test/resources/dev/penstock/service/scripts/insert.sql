-- Every type goes in and comes back.
CREATE TABLE every (i INT, n NUMBER(30, 2), f FLOAT, b BOOLEAN, x BINARY, s VARCHAR, d DATE, t TIME,
  ts TIMESTAMP, fine TIMESTAMP(9), z TIMESTAMP_LTZ, v VARIANT);
INSERT INTO every VALUES
  (-1, '-1234567890123456789012.345', 1.5, TRUE, 'CAFE', 'é', '1969-12-31', '23:59:59.5', '1969-12-31 23:59:59.25',
   '2024-01-31 01:02:03.123456789', '2024-01-31 01:00:00+01:00', NULL),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
--# number of rows inserted
--> 2
SELECT * FROM every ORDER BY i;
--> -1 | -1234567890123456789012.35 | 1.5 | true | CAFE | é | 1969-12-31 | 23:59:59.5 | 1969-12-31 23:59:59.25 | 2024-01-31 01:02:03.123456789 | 2024-01-31 00:00:00Z | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

CREATE TABLE documents (v VARIANT);
INSERT INTO documents SELECT PARSE_JSON('{"a": [1, "x"]}');
SELECT v:a[1]::VARCHAR FROM documents;
--> x

-- Columns that are left out get their default, or the next number.
CREATE TABLE t (id INT AUTOINCREMENT, name VARCHAR(3) NOT NULL, n NUMBER(4, 1) DEFAULT 1 + 1, note VARCHAR);
INSERT INTO t (name) VALUES ('a'), ('b'), ('c');
INSERT INTO t VALUES (DEFAULT, 'd', DEFAULT, DEFAULT), (100, 'e', NULL, 7);
INSERT INTO t (note, name) SELECT name, 'f' FROM t WHERE id = 1;
SELECT * FROM t ORDER BY id;
--> 1 | a | 2.0 | NULL
--> 2 | b | 2.0 | NULL
--> 3 | c | 2.0 | NULL
--> 4 | d | 2.0 | NULL
--> 5 | f | 2.0 | a
--> 100 | e | NULL | 7

-- An INSERT that fails adds nothing.
INSERT INTO t (name) VALUES ('g'), (NULL);
--! 100072 NULL result in a non-nullable column: NAME, in row 2
INSERT INTO t (note) VALUES ('g');
--! 100072
INSERT INTO t (name) VALUES ('g'), ('long');
--! too long
INSERT INTO t (name, n) VALUES ('g', 1000);
--! out of range
INSERT INTO t VALUES (1, 'g');
--! 002020 ... expecting 4 but got 2
INSERT INTO t (nane) VALUES ('g');
--! 000904 ... Did you mean NAME?
INSERT INTO t (name, name) VALUES ('g', 'h');
--! listed twice
INSERT OVERWRITE INTO t (name) VALUES (NULL);
--! 100072
SELECT count(*) FROM t;
--> 6

INSERT OVERWRITE INTO t SELECT * FROM t WHERE id < 3;
--> 2
SELECT name FROM t ORDER BY id;
--> a
--> b
INSERT INTO t SELECT * FROM t WHERE FALSE;
--> 0

CREATE TABLE small (id NUMBER(1) AUTOINCREMENT START 5 INCREMENT 4, v INT);
INSERT INTO small (v) VALUES (1), (2);
SELECT id FROM small ORDER BY v;
--> 5
--> 9
INSERT INTO small (v) VALUES (3);
--! 13 does not fit ID

-- More rows than one batch holds.
CREATE TABLE ten AS SELECT * FROM VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE many (id NUMBER AUTOINCREMENT, digit VARCHAR, tag VARCHAR DEFAULT UUID_STRING(),
  stamp TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP);
INSERT INTO many (digit) SELECT a.column1 FROM ten a, ten b, ten c, ten d, ten e;
SELECT count(DISTINCT id), max(id), sum(digit::INT), count(DISTINCT tag) FROM many;
--> 100000 | 100000 | 450000 | 100000
