package dev.penstock.copy.avro;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.typed.StringOptions;

/** The schema and options needed to decode the blocks of one Avro file. */
record AvroLayout(CompiledSchema top, RecordShape shape, StringOptions strings, FormatSettings settings) {}
