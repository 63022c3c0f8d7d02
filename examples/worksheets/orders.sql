USE ROLE sysadmin;
CREATE WAREHOUSE IF NOT EXISTS loading WITH WAREHOUSE_SIZE = 'XSMALL';
CREATE OR REPLACE DATABASE sales;

CREATE OR REPLACE STAGE landing URL = 's3://worksheets/orders/'
  ENDPOINT = 'http://127.0.0.1:9000'
  CREDENTIALS = (AWS_KEY_ID = 'test-key' AWS_SECRET_KEY = 'test-secret');
DESC STAGE landing;
LIST @landing;

// What is in there?
SELECT $1 FROM @landing LIMIT 2;

CREATE OR REPLACE FILE FORMAT piped TYPE = csv FIELD_DELIMITER = '|' SKIP_HEADER = 1;
SELECT t.$1, t.$2 FROM @landing (FILE_FORMAT => piped) t;

CREATE OR REPLACE TABLE orders (id INT, customer VARCHAR(40), placed DATE, total NUMBER(10,2));
COPY INTO orders FROM @landing FILE_FORMAT = (FORMAT_NAME = piped);

CREATE OR REPLACE TABLE totals (customer VARCHAR, cents INT, file VARCHAR);
COPY INTO totals
  FROM (SELECT UPPER(t.$2), t.$4::NUMBER(10,2) * 100, METADATA$FILENAME FROM @sales.public.landing t)
  FILE_FORMAT = piped;

SELECT o.id, o.placed, t.customer, t.cents, t.file
FROM orders o JOIN totals t ON t.customer = UPPER(o.customer)
ORDER BY o.id;
