/**
 * Reads Avro object container files. Start with {@link AvroFormat}.
 */
package dev.penstock.copy.avro;
