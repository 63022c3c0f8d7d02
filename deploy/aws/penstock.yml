# Loads every CSV file that lands under trips/ in the bucket into the table TRIPS. See docs/how-to/load-from-s3.md.
listeners:
  uploads: {type: sqs, queue-url: "${QUEUE_URL}"}

setup: |
  CREATE TABLE trips (id INT, started TIMESTAMP, station VARCHAR, minutes INT, fare NUMBER(6,2));
  CREATE STAGE landing URL = '${STAGE_URL}';

pipes:
  trips:
    copy: COPY INTO trips FROM @landing/trips/ FILE_FORMAT = (TYPE = CSV SKIP_HEADER = 1)
    pattern: '.*[.]csv([.]gz)?'
