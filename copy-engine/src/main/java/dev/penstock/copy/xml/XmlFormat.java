package dev.penstock.copy.xml;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;

public final class XmlFormat {
    private XmlFormat() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Format of(Options options, FormatSettings settings) {
        throw options.invalid("TYPE", "TYPE = XML is not supported yet.");
    }
}
