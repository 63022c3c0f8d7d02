--file a.csv
--| 1,ann,10
--| 2,bob,20
--| 3,cy,
CREATE TABLE t (id INT, name VARCHAR(5) NOT NULL, score NUMBER(5,1) DEFAULT 7);
COPY INTO t FROM @files;

-- Every value is computed from the row as it was, and the row keeps its file.
UPDATE t SET id = score, score = id WHERE score IS NOT NULL AND id < 2;
--# number of rows updated | number of multi-joined rows updated
--> 1 | 0
UPDATE t x SET x.name = UPPER(x.name), score = DEFAULT WHERE id = 3;
SELECT *, METADATA$FILENAME FROM t ORDER BY id;
--> 2 | bob | 20.0 | .../a.csv
--> 3 | CY | 7.0 | .../a.csv
--> 10 | ann | 1.0 | .../a.csv
UPDATE t SET score = (SELECT MAX(score) FROM t o WHERE o.id < t.id);
--> 3 | 0
SELECT id, score FROM t ORDER BY id;
--> 2 | NULL
--> 3 | 20.0
--> 10 | 20.0
UPDATE t SET score = '1.26' WHERE id = 99;
--> 0 | 0

-- All or nothing.
UPDATE t SET name = IFF(id = 10, NULL, 'x');
--! 100072 ...NAME
UPDATE t SET name = name || 'long';
--! too long
UPDATE t SET score = 10 / (id - 10);
--! 100051 Division by zero
UPDATE t SET nme = 'x';
--! 000904 ...has no column NME...NAME
UPDATE t SET id = 1, id = 2;
--! listed twice
UPDATE t SET id = MAX(id);
--! aggregate
SELECT LISTAGG(name, ',') WITHIN GROUP (ORDER BY id) FROM t;
--> bob,CY,ann

CREATE TABLE s AS SELECT * FROM VALUES (2, 'b1'), (2, 'b2'), (3, 'c') v (id, name);
UPDATE t SET s.name = 'x' FROM s;
--! SET can change only the columns of MAIN.PUBLIC.T
UPDATE t SET name = s.name FROM s WHERE s.id = t.id;
--! 100090 ...MAIN.PUBLIC.T with ID = 2
UPDATE t SET name = s.name FROM s WHERE s.id = t.id AND s.name <> 'b1';
--> 2 | 0
UPDATE t SET score = n FROM s, (SELECT 5 AS n) five WHERE s.id = t.id AND s.name = 'c';
--> 1 | 0
SELECT * FROM t ORDER BY id;
--> 2 | b2 | NULL
--> 3 | c | 5.0
--> 10 | ann | 20.0
ALTER SESSION SET error_on_nondeterministic_update = FALSE;
UPDATE t SET name = s.name FROM (SELECT * FROM s ORDER BY name DESC) s WHERE s.id = t.id;
--> 2 | 1

-- A row that several source rows match is deleted once.
DELETE FROM t USING s WHERE t.id = s.id AND s.name LIKE 'b%';
--> 1
DELETE FROM t x USING s a, (SELECT 7 AS n) b WHERE x.id = a.id + b.n;
--> 1
SELECT id FROM t;
--> 3
DELETE FROM t WHERE METADATA$FILENAME LIKE '%a.csv';
--> 1

-- Every type survives an update of another column.
CREATE TABLE every AS SELECT 1::INT AS id, 1.5::FLOAT AS f, 12345678901234567890.12 AS n, TRUE AS b, TO_BINARY('ff00') AS bin,
  '2024-02-29'::DATE AS d, '01:02:03.123456789'::TIME(9) AS tm, '2024-01-01 23:30:00 -08:00'::TIMESTAMP_TZ AS tz, PARSE_JSON('{"a":[1]}') AS v;
ALTER TABLE every ADD COLUMN added INT DEFAULT 9;
CREATE TABLE unchanged AS SELECT * EXCLUDE id FROM every;
UPDATE every SET id = 2;
SELECT COUNT(*), ANY_VALUE(tz::VARCHAR) FROM (SELECT * EXCLUDE id FROM every INTERSECT SELECT * FROM unchanged);
--> 1 | 2024-01-01 23:30:00...-08...
UPDATE every SET v = OBJECT_INSERT(v, 'b', id), tz = DATEADD(hour, 1, tz);
SELECT v, tz::DATE, added FROM every;
--> {"a":[1],"b":2} | 2024-01-02 | 9
