package dev.penstock.expressions.xml;

import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.history.LoadError;
import java.util.Objects;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The error messages for malformed XML. Each fails the whole file, since parsing cannot resume after an error. */
public final class XmlErrors {
    static final String CODE = "100100";
    static final String SQL_STATE = "22P02";
    static final String PREFIX = "Error parsing XML: ";

    private static final int MAX_CAUSE_LENGTH = 300;

    private XmlErrors() {}

    public static BadFileException at(@Nullable Location location, String message) {
        long line = location == null ? 0 : RootWrappingReader.lineOf(location);
        long character = line == 0 || location == null ? 0 : Math.max(1, location.getColumnNumber());
        return new BadFileException(new LoadError(PREFIX + message, CODE, SQL_STATE, line, character, null));
    }

    static String tooLong(XmlOptions options) {
        return "the element is longer than max-record-size (" + options.maxRecordBytes() + " bytes). "
                + (options.stripOuter()
                        ? "Split it, or raise the setting."
                        : "Set STRIP_OUTER_ELEMENT = TRUE to load each child as a row, or raise the setting.");
    }

    /** The parser's message, reworded where it would confuse a user. */
    static String explain(XMLStreamException malformed, boolean atEnd) {
        String cause = Objects.toString(malformed.getMessage(), "").replaceFirst("(?s).*?Message: ", "");
        if (cause.contains(RootWrappingReader.ROOT)) {
            return "a closing tag has no opening one. Remove it.";
        }
        if (cause.contains("was referenced, but not declared")) {
            return shorten(cause) + " A DTD is never read: write the character itself, or its number, as in &#160;.";
        }
        if (cause.contains("[xX][mM][lL]")) {
            return "an XML declaration is not at the start. Remove it, or give each document its own file.";
        }
        if (cause.contains("Scanner State")) {
            return "a DOCTYPE is malformed, very long or not at the start. Remove it; it is never read.";
        }
        return shorten(cause)
                + (atEnd
                        ? " The text ends here, and may be cut short."
                        : " Correct it; in text, & is &amp; and < is &lt;.");
    }

    private static String shorten(String cause) {
        return StringUtils.abbreviate(cause, MAX_CAUSE_LENGTH);
    }
}
