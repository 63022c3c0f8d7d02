/**
 * Reads Avro object container files, by transcoding each record to a line of JSON for the JSON reader. Start with
 * {@link AvroFormat}.
 */
package dev.penstock.copy.avro;
