# Change files land in ./landing. A pipe loads them, a task keeps a type-2 history and a current table, and a view
# reports on those. Changes may come in any order, and more than once.
data-dir: data
local-roots: [landing]

setup: |
  CREATE STAGE landing URL = 'file://landing/';

  -- One row for each change. SEQ rises with each change at the source, and OP is I, U or D.
  CREATE TABLE product_changes (
    seq INT NOT NULL, op CHAR(1) NOT NULL, changed_at TIMESTAMP NOT NULL,
    id INT NOT NULL, name VARCHAR, category VARCHAR, price NUMBER(8,2));
  CREATE STREAM new_changes ON TABLE product_changes APPEND_ONLY = TRUE;

  -- One row for each state that a product has had, deletion included. The latest has no VALID_TO.
  CREATE TABLE product_history (
    id INT, seq INT, op CHAR(1), name VARCHAR, category VARCHAR, price NUMBER(8,2),
    valid_from TIMESTAMP, valid_to TIMESTAMP);
  CREATE TABLE products (id INT, name VARCHAR, category VARCHAR, price NUMBER(8,2));

  CREATE VIEW category_report AS
    SELECT category, COUNT(*) AS products, MAX(price) AS top_price, SUM(earlier) AS earlier_states
    FROM products JOIN (SELECT id, COUNT(valid_to) AS earlier FROM product_history GROUP BY id) USING (id)
    GROUP BY category;

pipes:
  product_changes:
    copy: COPY INTO product_changes FROM @landing FILE_FORMAT = (TYPE = JSON) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE
    pattern: '.*[.]jsonl'
    backfill: true

tasks:
  apply_changes:
    when: SYSTEM$STREAM_HAS_DATA('new_changes')
    # A run is one transaction, in which both statements see the same rows of the stream.
    sql: |
      BEGIN
        -- Puts each change in its place among the product's states, so that a late one lands in the middle.
        MERGE INTO product_history h
        USING (
          SELECT *, LEAD(valid_from) OVER (PARTITION BY id ORDER BY seq) AS valid_to
          FROM (
            SELECT id, seq, op, name, category, price, changed_at AS valid_from FROM new_changes
            UNION
            SELECT * EXCLUDE valid_to FROM product_history WHERE id IN (SELECT id FROM new_changes))
        ) state ON h.id = state.id AND h.seq = state.seq
        WHEN MATCHED AND h.valid_to IS DISTINCT FROM state.valid_to THEN UPDATE SET valid_to = state.valid_to
        WHEN NOT MATCHED THEN INSERT ALL BY NAME;

        MERGE INTO products p
        USING (SELECT * FROM product_history WHERE valid_to IS NULL AND id IN (SELECT id FROM new_changes)) latest
        ON p.id = latest.id
        WHEN MATCHED AND latest.op = 'D' THEN DELETE
        WHEN MATCHED THEN UPDATE SET name = latest.name, category = latest.category, price = latest.price
        WHEN NOT MATCHED AND latest.op <> 'D' THEN INSERT VALUES (id, name, category, price);
      END
