package dev.penstock.copy.avro;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.typed.StringOptions;

/** All that it takes to read the blocks of one file. */
record AvroLayout(Part top, RecordShape shape, StringOptions strings, FormatSettings settings) {}
