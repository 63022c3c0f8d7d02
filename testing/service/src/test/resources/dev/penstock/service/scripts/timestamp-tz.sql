-- A TIMESTAMP_TZ keeps the offset that a file gives it. Text with none, and an epoch, get that of UTC here.
CREATE TABLE t (id INT, at TIMESTAMP_TZ, since TIMESTAMP_TZ(0) DEFAULT '2020-01-01 09:00:00.5+09:00');
--file a.csv
--| 1,2024-01-01 23:30:00 -08:00
--| 2,2024-01-01 23:30:00
--| 3,1704180600
--| 4,
COPY INTO t (id, at) FROM @files/a.csv;
--file b.csv
--| 5,02.01.2024 13:15 +0545
COPY INTO t (id, at) FROM @files/b.csv FILE_FORMAT = (TIMESTAMP_FORMAT = 'DD.MM.YYYY HH24:MI TZHTZM');
--file c.json
--| {"id": 6, "at": "2024-01-01T23:30:00-03:30"}
COPY INTO t FROM @files/c.json FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
COPY INTO t (id, at) FROM (SELECT 7, DATEADD(hour, 1, $1:at::TIMESTAMP_TZ) FROM @files/c.json) FILE_FORMAT = (TYPE = JSON) FORCE = TRUE;
--file d.xml
--| <row at="2024-01-01T23:30:00+01:00"/>
COPY INTO t (id, at) FROM (SELECT 8, $1:"@at" FROM @files/d.xml) FILE_FORMAT = (TYPE = XML);
CREATE TABLE copied AS SELECT * FROM t;
INSERT INTO copied (id, at) SELECT 9, CONVERT_TIMEZONE('Asia/Tokyo', at) FROM t WHERE id = 1;
SELECT id, at::VARCHAR, at::DATE::VARCHAR FROM copied ORDER BY at, id;
--> 8 | 2024-01-01 23:30:00.000 +0100 | 2024-01-01
--> 2 | 2024-01-01 23:30:00.000 +0000 | 2024-01-01
--> 6 | 2024-01-01 23:30:00.000 -0330 | 2024-01-01
--> 7 | 2024-01-02 00:30:00.000 -0330 | 2024-01-02
--> 1 | 2024-01-01 23:30:00.000 -0800 | 2024-01-01
--> 3 | 2024-01-02 07:30:00.000 +0000 | 2024-01-02
--> 5 | 2024-01-02 13:15:00.000 +0545 | 2024-01-02
--> 9 | 2024-01-02 16:30:00.000 +0900 | 2024-01-02
--> 4 | NULL | NULL
SELECT DISTINCT since::VARCHAR FROM t;
--> 2020-01-01 09:00:00.000 +0900
DELETE FROM copied WHERE at = '2024-01-02 07:30Z';
--> 4
DESC TABLE copied;
--# type
--> ...
--> TIMESTAMP_TZ(6)
--> TIMESTAMP_TZ(0)
SHOW COLUMNS IN TABLE copied;
--# data_type
--> ...
--> {"type":"TIMESTAMP_TZ","precision":0,"scale":6,"nullable":true}
--> ...
SELECT data_type FROM information_schema.columns WHERE table_name = 'T' AND column_name = 'AT';
--> TIMESTAMP_TZ
