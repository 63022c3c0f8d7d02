CREATE TABLE t (a INT, b STRING);
INSERT INTO t VALUES (1, 'x'), (1, 'y'), (2, 'x'), (3, NULL);
SELECT a, b, FROM t WHERE b LIKE ANY ('y%', 'z%');
--> 1 | y
SELECT 'Abc' ILIKE ANY ('x', 'a%'), 'abc' LIKE ALL ('a%', '%x'), 'a%' LIKE ALL ('a^%') ESCAPE '^';
--> true | false | true

SELECT a, b, (a, b) IN (SELECT * FROM VALUES (1, 'x'), (2, NULL), (3, 'z')) FROM t ORDER BY 1, 2;
--> 1 | x | true
--> 1 | y | false
--> 2 | x | NULL
--> 3 | NULL | NULL
SELECT a, b FROM t WHERE (a, b) NOT IN (SELECT * FROM VALUES (1, 'x'), (2, NULL)) ORDER BY 1;
--> 1 | y
--> 3 | NULL
SELECT a FROM t GROUP BY a HAVING (a, COUNT(*)) IN (SELECT 1, 2);
--> 1
SELECT a, b FROM t WHERE (a, b) IN ((1, 'y'), (2, 'x')) AND (a, b) <> (2, 'x');
--> 1 | y
SELECT (a, b) IN (SELECT 1) FROM t;
--! IN has 2 values on its left, but its subquery gives 1
SELECT (a, b) FROM t;
--! A list of values in parentheses
DELETE FROM t WHERE (a + 1, b) IN (SELECT 2, 'q');
--> 0

SELECT b, GROUPING(b), COUNT(*) FROM t GROUP BY ROLLUP (b) ORDER BY 2, 1;
--> x | 0 | 2
--> y | 0 | 1
--> NULL | 0 | 1
--> NULL | 1 | 4
SELECT a, b, GROUPING_ID(a, b) AS level, COUNT(*) FROM t WHERE a = 1 GROUP BY GROUPING SETS ((a, b), a, ()) ORDER BY level, b;
--> 1 | x | 0 | 1
--> 1 | y | 0 | 1
--> 1 | NULL | 1 | 2
--> NULL | NULL | 3 | 2
SELECT GROUPING(TO_VARIANT(a)) FROM t WHERE a = 2 GROUP BY CUBE (TO_VARIANT(a)) ORDER BY 1;
--> 0
--> 1
SELECT 'all' FROM t GROUP BY GROUPING SETS ((), ());
--> all
--> all
SELECT GROUPING(b) FROM t GROUP BY a;
--! must be a key of the GROUP BY

SELECT COUNT(*) FROM t SAMPLE (2 ROWS);
--> 2
SELECT COUNT(x.a) FROM t x TABLESAMPLE BERNOULLI (100) JOIN t SAMPLE (100) USING (a);
--> 6
SELECT * FROM t SAMPLE (0);
--> (no rows)
SELECT COUNT(*) BETWEEN 9000 AND 11000 FROM TABLE(GENERATOR(ROWCOUNT => 100000)) SAMPLE (10);
--> true
SELECT * FROM t SAMPLE (10) SEED (1);
--! SAMPLE takes no SEED
