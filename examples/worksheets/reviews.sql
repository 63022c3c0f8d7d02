CREATE OR REPLACE DATABASE open_data;

-- A public bucket needs no credentials.
CREATE OR REPLACE STAGE public_files URL = 's3://worksheets'
  ENDPOINT = 'http://127.0.0.1:9000'
  FILE_FORMAT = (TYPE = CSV);

-- The last column is JSON whose commas have a backslash before them.
CREATE OR REPLACE TABLE reviews (id INT, station VARCHAR, details VARIANT);
COPY INTO reviews FROM @public_files/reviews/reviews.csv.gz;
SELECT station, details:stars::INT AS stars, details:tags[1]::STRING AS tag FROM reviews ORDER BY id;

-- This folder holds unlike files, so FILES picks one.
CREATE OR REPLACE TABLE stations (name VARCHAR, docks INT);
COPY INTO stations FROM @public_files/mixed/ FILES = ('stations.csv');
SELECT SUM(docks) AS docks FROM stations;

-- Without it the COPY meets the other file and aborts, which ends this script with an error.
COPY INTO stations FROM @public_files/mixed/;
