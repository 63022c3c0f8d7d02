package dev.penstock.copy.avro;

/** A decompressed Avro data block: its record count and its bytes. */
record DataBlock(long records, byte[] bytes, int from, int length) {}
