package dev.penstock.copy.parquet;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;

public final class ParquetFormat {
    private ParquetFormat() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Format of(Options options, FormatSettings settings) {
        throw options.invalid("TYPE", "TYPE = PARQUET is not supported yet.");
    }
}
