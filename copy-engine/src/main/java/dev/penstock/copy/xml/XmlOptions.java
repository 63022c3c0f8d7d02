package dev.penstock.copy.xml;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.FormatSettings;

/** The options that concern elements. */
record XmlOptions(boolean stripOuter, boolean preserveSpace, boolean autoConvert, int maxRecordBytes, int maxNesting) {
    static XmlOptions read(Options options, FormatSettings settings) {
        return new XmlOptions(
                options.flag("STRIP_OUTER_ELEMENT").orElse(false),
                options.flag("PRESERVE_SPACE").orElse(false),
                !options.flag("DISABLE_AUTO_CONVERT").orElse(false),
                settings.maxRecordBytes(),
                settings.maxNesting());
    }
}
