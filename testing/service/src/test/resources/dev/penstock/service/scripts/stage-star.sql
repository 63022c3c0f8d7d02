-- An asterisk stands for every field of a staged CSV file.
--file wide/a.csv
--| 1,2,3
SELECT * FROM @files/wide/a.csv;
--> 1 | 2 | 3
CREATE TABLE copied AS SELECT * FROM @files/wide/a.csv;
SELECT * FROM copied;
--> 1 | 2 | 3
--file wide/b.csv
--| 4
--| 5,6,7,8
SELECT t.* FROM @files/wide/ t;
--> 1 | 2 | 3 | NULL
--> 4 | NULL | NULL | NULL
--> 5 | 6 | 7 | 8
SELECT * FROM (SELECT $2 FROM @files/wide/a);
--> 2
SELECT OBJECT_CONSTRUCT(*):"$3"::INT FROM @files/wide/a;
--> 3

-- A record that is wider than the first files is never cut short.
--file many/0.csv
--| x
--file many/1.csv
--| x
--file many/2.csv
--| x
--file many/3.csv
--| x
--file many/4.csv
--| x
--file many/5.csv
--| x
--file many/6.csv
--| x
--file many/7.csv
--| x
--file many/8.csv
--| x
--file many/9.csv
--| x
--file many/z.csv
--| y,z
SELECT * FROM @files/many/;
--! The record has 2 fields, where the first lines showed 1
SELECT * FROM @files/many/ WHERE $2 IS NOT NULL;
--> y | z
SELECT COUNT(*) FROM @files/many/;
--> 11
