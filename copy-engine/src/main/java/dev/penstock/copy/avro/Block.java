package dev.penstock.copy.avro;

/** So many records in Avro's binary encoding, uncompressed, in a range of an array. */
record Block(long records, byte[] bytes, int from, int length) {}
