package dev.penstock.copy.avro;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.spelling.StringOptions;
import org.apache.avro.Schema;

/** All that it takes to read the blocks of one file. */
record AvroLayout(Schema schema, RecordShape shape, StringOptions strings, FormatSettings settings) {}
