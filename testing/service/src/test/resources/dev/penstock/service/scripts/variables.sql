SET n = 1 + 1;
SET (tab, col, less) = ('public.t', 'id', -3);
CREATE TABLE IDENTIFIER($tab) (id INT, "order" STRING) COMMENT = $col;
INSERT INTO IDENTIFIER('t') VALUES (1, 'a'), ($n, 'b'), (1-$less, 'c');
SELECT IDENTIFIER($col), IDENTIFIER('"order"'), $N FROM IDENTIFIER($tab) ORDER BY 1 DESC LIMIT $n;
--# ID | order | $N
--> 4 | c | 2
--> 2 | b | 2
SET (low, high) = (SELECT MIN(id), MAX("order") FROM t);
SET (d, ts, tz, f, j, b, nothing) = ('2024-01-31'::DATE, '2024-01-31 10:00:00'::TIMESTAMP, '2024-01-31 10:00:00 +02:00'::TIMESTAMP_TZ, 1e20::FLOAT, [1, 'x'], X'0A', NULL);
SELECT $low, $high, $d + 1, HOUR($ts), HOUR($tz), $f = 1e20, $j[1]::STRING, LENGTH($b), $nothing;
--> 1 | c | 2024-02-01 | 10 | 10 | true | x | 1 | NULL
SHOW VARIABLES LIKE 'l%';
--# name | value | type
--> LESS | -3 | fixed
--> LOW | 1 | fixed

-- Neither a value nor a name is read as SQL.
SET text = 't'' OR ''a';
SELECT $text;
--> t' OR 'a
SET text = 't WHERE FALSE';
SELECT * FROM IDENTIFIER($text);
--! The text of IDENTIFIER is not a name

CREATE VIEW v AS SELECT $n AS n;
--! cannot use the variable $N
CREATE PIPE p AS COPY INTO IDENTIFIER($tab) FROM @files;
--! cannot use the variable $TAB
CREATE TABLE u (a INT DEFAULT $n);
--! A DEFAULT cannot use one
SET (a, b) = (SELECT id, id FROM t);
--! SET needs one row
UNSET (n, low);
SELECT $n;
--! 002211 Session variable '$N' does not exist
