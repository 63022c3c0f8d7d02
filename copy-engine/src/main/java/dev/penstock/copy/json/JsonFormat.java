package dev.penstock.copy.json;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;

public final class JsonFormat {
    private JsonFormat() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Format of(Options options, FormatSettings settings) {
        throw options.invalid("TYPE", "TYPE = JSON is not supported yet.");
    }
}
