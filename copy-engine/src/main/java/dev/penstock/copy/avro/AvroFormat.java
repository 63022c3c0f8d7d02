package dev.penstock.copy.avro;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;

public final class AvroFormat {
    private AvroFormat() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Format of(Options options, FormatSettings settings) {
        throw options.invalid("TYPE", "TYPE = AVRO is not supported yet.");
    }
}
