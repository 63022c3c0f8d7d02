CREATE TABLE t (n INT AUTOINCREMENT, id INT, name VARCHAR, city VARCHAR DEFAULT 'Oslo');
INSERT INTO t (id, name) VALUES (1, 'ann'), (2, 'bob'), (3, 'cy'), (NULL, 'nobody');
CREATE TABLE s (id INT, name VARCHAR, op VARCHAR);
INSERT INTO s VALUES (1, 'Ann', 'U'), (2, NULL, 'D'), (3, 'Cy', 'skip'), (4, 'dee', 'I'), (5, 'eve', 'D'), (NULL, 'null', 'I');

-- The first clause that applies to a row is taken, and NULL keys match nothing.
MERGE INTO t USING s ON t.id = s.id
  WHEN MATCHED AND op = 'D' THEN DELETE
  WHEN MATCHED AND op <> 'skip' THEN UPDATE SET t.name = s.name || '/' || t.name
  WHEN NOT MATCHED AND op <> 'D' THEN INSERT (id, name) VALUES (id, name);
--# number of rows inserted | number of rows updated | number of rows deleted
--> 2 | 1 | 1
SELECT n, id, name, city, METADATA$FILENAME FROM t ORDER BY n;
--> 1 | 1 | Ann/ann | Oslo | NULL
--> 3 | 3 | cy | Oslo | NULL
--> 4 | NULL | nobody | Oslo | NULL
--> 5 | 4 | dee | Oslo | NULL
--> 6 | NULL | null | Oslo | NULL

-- The result has a column only for the kinds of clause that the statement has.
MERGE INTO t AS a USING (SELECT NULL::INT AS id) AS b ON EQUAL_NULL(a.id, b.id) WHEN MATCHED THEN DELETE;
--> 2
MERGE INTO t USING (SELECT * FROM s WHERE FALSE) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET name = 'x';
--> 0

-- A condition of ON that is about one side does not remove source rows: they are then not matched.
MERGE INTO t USING s ON t.id = s.id AND s.op = 'U' AND t.city = 'Oslo'
  WHEN NOT MATCHED AND s.id = 3 THEN INSERT VALUES (DEFAULT, s.id + 100, s.name, 'Rome')
  WHEN MATCHED THEN UPDATE SET city = 'Bern';
--> 1 | 1
SELECT id, city FROM t ORDER BY id;
--> 1 | Bern
--> 3 | Oslo
--> 4 | Oslo
--> 103 | Rome

-- A value is computed only for the rows that its clause applies to.
MERGE INTO t USING (SELECT * FROM VALUES (1, 'x'), (7, '8')) s (id, text) ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET name = text
  WHEN NOT MATCHED AND text::INT > 0 THEN INSERT (id) VALUES (text::INT);
--> 1 | 1

-- Two source rows for one target row.
CREATE TABLE twice AS SELECT * FROM VALUES (3, 'first'), (3, 'second'), (9, 'new'), (9, 'new') v (id, name);
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
--! 100090 Duplicate row detected...MAIN.PUBLIC.T with ID = 3. Nothing was changed
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED AND s.name = 'first' THEN DELETE WHEN MATCHED THEN UPDATE SET name = 'x';
--! 100090
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED AND s.name = 'first' THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
--> 2 | 1
MERGE INTO t USING twice s ON t.id = s.id AND s.id = 9 WHEN MATCHED THEN DELETE;
--> 2
ALTER SESSION SET error_on_nondeterministic_merge = FALSE;
MERGE INTO t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET name = s.name;
--> 1
SELECT name FROM t WHERE id = 3;
--> second

CREATE TABLE pairs (a INT, b VARCHAR);
INSERT INTO pairs VALUES (1, 'old');
MERGE INTO pairs USING (SELECT 'new' AS b, column1 AS a FROM VALUES (1), (2)) s ON pairs.a = s.a
  WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT ALL BY NAME;
--> 1 | 1
MERGE INTO pairs USING (SELECT 1 AS a) s ON pairs.a = s.a WHEN MATCHED THEN UPDATE ALL BY NAME;
--! ALL BY NAME needs a source with the 2 columns

-- The source may be the target, or files.
MERGE INTO pairs USING pairs s ON pairs.a = s.a + 1 WHEN MATCHED THEN UPDATE SET b = 'from ' || s.a WHEN NOT MATCHED THEN INSERT VALUES (s.a + 1, 'last');
--> 1 | 1
--file p.csv
--| 3,three
--| 4,four
MERGE INTO pairs USING (SELECT $1 AS a, $2 AS b FROM @files) s ON pairs.a = s.a WHEN MATCHED THEN UPDATE SET b = s.b WHEN NOT MATCHED THEN INSERT VALUES (s.a, s.b);
SELECT * FROM pairs ORDER BY a;
--> 1 | new
--> 2 | from 1
--> 3 | three
--> 4 | four

MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN MATCHED AND op = 'U' THEN UPDATE SET name = 'x';
--! No row can reach this clause
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
--! use DELETE or UPDATE with NOT EXISTS
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, name) VALUES (1);
--! 002020 ...expecting 2 but got 1
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id);
--! 000904
MERGE INTO t USING s ON id = 1 WHEN MATCHED THEN DELETE;
--! 002028 ...ambiguous

-- Segments and rows are skipped by the source's keys, of every type. Each table here has two segments.
CREATE TABLE keyed AS SELECT 1::INT AS i, 1.50::NUMBER(20,2) AS n, -0.0::FLOAT AS f, 'a long first key' AS s, TO_BINARY('01') AS bin, TRUE AS b,
  '2024-01-01'::DATE AS d, '2024-01-01 10:00 +02:00'::TIMESTAMP_TZ AS tz, '2024-01-01 10:00'::TIMESTAMP AS ts, 0::INT AS hits;
INSERT INTO keyed VALUES (2, 2, 2, 'a long second key', TO_BINARY('02'), FALSE, '2024-01-02', '2024-01-02', '2024-01-02', 0);
UPDATE keyed SET hits = hits + 1 FROM (SELECT column1 AS k FROM VALUES (1.0), (2.4), (1e30), (NULL)) s WHERE i = k;
UPDATE keyed SET hits = hits + 1 FROM (SELECT column1 AS k FROM VALUES (1.500), (2.001)) s WHERE k = n;
UPDATE keyed SET hits = hits + 1 FROM (SELECT 0.0::FLOAT AS k) s WHERE f = k;
UPDATE keyed SET hits = hits + 1 FROM (SELECT 'A LONG FIRST KEY' AS k) o WHERE s = LOWER(k);
UPDATE keyed SET hits = hits + 1 FROM (SELECT TO_BINARY('01') AS k, TRUE AS l, '2024-01-01' AS m) s WHERE bin = k AND b = l AND d = m;
UPDATE keyed SET hits = hits + 1 FROM (SELECT '2024-01-01 03:00 -05:00'::TIMESTAMP_TZ AS k) s WHERE tz = k;
UPDATE keyed SET hits = hits + 1 FROM (SELECT '2024-01-01 10:00'::TIMESTAMP_LTZ AS k) s WHERE ts = k;
UPDATE keyed SET hits = hits + 1 FROM (SELECT '2024-01-01 10:00'::TIMESTAMP(9) AS k, '1' AS l) s WHERE ts = k AND i = l;
UPDATE keyed SET hits = hits + 1 FROM (SELECT 1 - SEQ8() AS k FROM TABLE(GENERATOR(ROWCOUNT => 1100000))) s WHERE i = k;
SELECT i, hits FROM keyed ORDER BY i;
--> 1 | 9
--> 2 | 0
