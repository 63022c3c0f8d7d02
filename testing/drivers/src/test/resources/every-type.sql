CREATE TABLE every_type (
  id INT, big NUMBER(38,0), exact NUMBER(38,10), real FLOAT, flag BOOLEAN, words VARCHAR, bytes BINARY,
  day DATE, clock TIME(9), wall TIMESTAMP_NTZ(9), moment TIMESTAMP_LTZ, zoned TIMESTAMP_TZ(3),
  anything VARIANT, members OBJECT, elements ARRAY)
