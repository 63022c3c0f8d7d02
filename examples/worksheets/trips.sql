CREATE OR REPLACE DATABASE bikes;
CREATE OR REPLACE TABLE trips (
  duration INTEGER, started TIMESTAMP, stopped TIMESTAMP, station STRING, birth_year INTEGER);

CREATE OR REPLACE STAGE landing URL = 's3://worksheets/trips/'
  ENDPOINT = 'http://127.0.0.1:9000'
  CREDENTIALS = (AWS_KEY_ID = 'test-key' AWS_SECRET_KEY = 'test-secret');
CREATE OR REPLACE FILE FORMAT csv TYPE = 'csv'
  COMPRESSION = 'auto' FIELD_DELIMITER = ',' RECORD_DELIMITER = '\n' SKIP_HEADER = 1
  FIELD_OPTIONALLY_ENCLOSED_BY = '\042' TRIM_SPACE = false ERROR_ON_COLUMN_COUNT_MISMATCH = false
  ESCAPE = 'none' ESCAPE_UNENCLOSED_FIELD = '\134' DATE_FORMAT = 'auto' TIMESTAMP_FORMAT = 'auto'
  NULL_IF = ('') COMMENT = 'Trips, as they are exported';

-- The first COPY loads both files.
COPY INTO trips
  FROM (SELECT t.$1, REPLACE(t.$2, 'UTC', ''), REPLACE(t.$3, 'UTC', ''), t.$4, t.$5 FROM @landing t)
  FILE_FORMAT = csv PATTERN = '.*csv.*';

-- The second finds nothing new.
COPY INTO trips
  FROM (SELECT t.$1, REPLACE(t.$2, 'UTC', ''), REPLACE(t.$3, 'UTC', ''), t.$4, t.$5 FROM @landing t)
  FILE_FORMAT = csv PATTERN = '.*csv.*';

-- After TRUNCATE they load again.
TRUNCATE TABLE trips;
COPY INTO trips
  FROM (SELECT t.$1, REPLACE(t.$2, 'UTC', ''), REPLACE(t.$3, 'UTC', ''), t.$4, t.$5 FROM @landing t)
  FILE_FORMAT = csv PATTERN = '.*csv.*';

SELECT started, station, birth_year FROM trips ORDER BY started;
