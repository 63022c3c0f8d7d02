package dev.penstock.copy.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.TextEncoding;
import dev.penstock.copy.input.TextInput;
import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.xml.ElementReader;
import dev.penstock.expressions.xml.XmlErrors;
import dev.penstock.expressions.xml.XmlOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The XML file format. Each top-level element is a record, or with STRIP_OUTER_ELEMENT, each of its children. */
public final class XmlFormat implements Format {
    /**
     * The encoding in an XML declaration. A claim of UTF-16 or UTF-32 is ignored: if it reads as ASCII, it is wrong.
     */
    private static final Pattern DECLARED_ENCODING =
            Pattern.compile("\\s*<\\?xml[^>]*\\sencoding\\s*=\\s*[\"'](?!(?i:utf-?(?:16|32)))([\\w.:-]+)[\"']");

    private final TextInput input;
    private final boolean encodingIsStated;
    private final XmlOptions options;
    private final FormatSettings settings;

    private XmlFormat(Options options, FormatSettings settings) {
        this.input = TextInput.read(options);
        this.encodingIsStated = options.find("ENCODING").isPresent();
        this.options = new XmlOptions(
                options.flag("STRIP_OUTER_ELEMENT").orElse(false),
                options.flag("PRESERVE_SPACE").orElse(false),
                !options.flag("DISABLE_AUTO_CONVERT").orElse(false),
                settings.maxRecordBytes(),
                settings.maxNesting());
        // Each level of XML becomes up to two of JSON, an object and an array, so double the nesting limit.
        this.settings = new FormatSettings(
                settings.timeZone(),
                settings.maxRecordBytes(),
                (int) Math.min(2L * settings.maxNesting(), Integer.MAX_VALUE),
                settings.snowflakeDefaults());
    }

    public static Format of(Options options, FormatSettings settings) {
        return new XmlFormat(options, settings);
    }

    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        InputStream utf8 = input.open(stored.stream(), this::charsetOf);
        try {
            return new XmlSlices(new ElementReader(utf8, Long.MAX_VALUE, options), shape, settings, buffers);
        } catch (IOException e) {
            utf8.close();
            throw e;
        }
    }

    private Charset charsetOf(byte[] head) throws BadFileException {
        Matcher declared = DECLARED_ENCODING.matcher(new String(head, ISO_8859_1));
        if (encodingIsStated || !declared.lookingAt()) {
            return input.encoding().charset();
        }
        try {
            return TextEncoding.charsetNamed(declared.group(1));
        } catch (IllegalArgumentException unknown) {
            throw XmlErrors.at(null, unknown.getMessage() + " State the file's ENCODING.");
        }
    }
}
