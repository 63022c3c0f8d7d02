# Loads every CSV file that lands in ./landing into the table TRIPS.
data-dir: data
local-roots: [landing]

setup: |
  CREATE TABLE trips (id INT, started TIMESTAMP, station VARCHAR, minutes INT, fare NUMBER(6,2));
  CREATE STAGE landing URL = 'file://landing/';

pipes:
  trips:
    copy: COPY INTO trips FROM @landing FILE_FORMAT = (TYPE = CSV SKIP_HEADER = 1)
    pattern: '.*[.]csv([.]gz)?'
    backfill: true # also load the files that are there already
