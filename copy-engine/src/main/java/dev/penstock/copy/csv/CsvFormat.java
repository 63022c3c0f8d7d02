package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.binding.Options;
import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.FileCompression;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.input.TextEncoding;
import dev.penstock.copy.input.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Delimited text. Where the statement is silent it is RFC 4180, unless a file fits only another common dialect. */
public final class CsvFormat implements Format {
    private final CsvOptions options;
    private final FileCompression compression;
    private final TextEncoding encoding;
    private final List<String> notes;

    private CsvFormat(CsvOptions options, FileCompression compression, TextEncoding encoding, List<String> notes) {
        this.options = options;
        this.compression = compression;
        this.encoding = encoding;
        this.notes = notes;
    }

    public static CsvFormat of(Options options, FormatSettings settings) {

        TextEncoding encoding = new TextEncoding(
                options.parsed("ENCODING", TextEncoding::charsetNamed).orElse(UTF_8),
                options.flag("REPLACE_INVALID_CHARACTERS").orElse(false),
                options.flag("SKIP_BYTE_ORDER_MARK").orElse(true));
        FileCompression compression =
                options.choice("COMPRESSION", FileCompression.class).orElse(FileCompression.AUTO);
        return new CsvFormat(CsvOptions.read(options, settings), compression, encoding, List.of());
    }

    public boolean parsesHeader() {
        return options.parseHeader();
    }

    @Override
    public Slices open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        InputStream text = new TextInput(compression, encoding).open(stored.stream());
        return new CsvSlices(new Slicer(text, buffers, options.maxRecordBytes()), options, shape, notes);
    }

    @Override
    public List<Format> otherReadings(RecordShape shape) {
        List<Format> readings = new ArrayList<>();
        Dialect dialect = options.dialect();
        // With one column, any separator that the file lacks would fit.
        if (options.separatorIsOpen() && (shape.fields().size() > 1 || options.parseHeader())) {
            addReading(readings, dialect.withSeparator(';'), "Read with FIELD_DELIMITER = ';'.");
            addReading(readings, dialect.withSeparator('\t'), "Read with FIELD_DELIMITER = '\\t'.");
            addReading(readings, dialect.withSeparator('|'), "Read with FIELD_DELIMITER = '|'.");
        }
        if (options.bareEscapeIsOpen()) {
            addReading(readings, dialect.withBareEscape('\\'), "Read with ESCAPE_UNENCLOSED_FIELD = '\\\\'.");
        }
        return readings;
    }

    private void addReading(List<Format> readings, Dialect dialect, String note) {
        if (!dialect.isAmbiguous()) {
            readings.add(new CsvFormat(options.withDialect(dialect), compression, encoding, List.of(note)));
        }
    }
}
