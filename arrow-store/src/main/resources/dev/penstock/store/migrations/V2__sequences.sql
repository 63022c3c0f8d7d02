-- How many values of each AUTOINCREMENT column have been reserved.
CREATE TABLE sequences (
    column_id ${key},
    reserved BIGINT NOT NULL
);
