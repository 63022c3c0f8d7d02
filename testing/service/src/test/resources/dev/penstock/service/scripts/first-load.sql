-- A file loads once. Script.java explains the marked lines.
--file people/a.csv.gz
--| 1,Ada
--| 2,
CREATE TABLE people (id INT, name VARCHAR);
COPY INTO people FROM @files/people/;
--# file | status | rows_loaded
--> .../people/a.csv.gz | LOADED | 2
COPY INTO people FROM @files/people/;
--> Copy executed with 0 files processed.
SELECT * FROM people ORDER BY id;
--> 1 | Ada
--> 2 | NULL
SELECT * FROM people WHERE id > 2;
--> (no rows)
COPY INTO people FROM @files/nothing/;
--~ There is no file under
COPY INTO nobody FROM @files;
--! 002003 ... does not exist
