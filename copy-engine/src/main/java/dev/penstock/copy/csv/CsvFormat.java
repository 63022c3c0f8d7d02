package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.FileCompression;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.input.TextEncoding;
import dev.penstock.copy.input.TextInput;
import dev.penstock.expressions.names.Options;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CSV file format. Unset options follow RFC 4180, unless a file fits only another common dialect. */
public final class CsvFormat implements Format {
    private final CsvOptions options;
    private final FileCompression compression;
    private final TextEncoding encoding;
    private final List<String> notes;

    private final @Nullable RecordShape headerShape;

    private CsvFormat(
            CsvOptions options,
            FileCompression compression,
            TextEncoding encoding,
            List<String> notes,
            @Nullable RecordShape headerShape) {
        this.headerShape = headerShape;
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
        return new CsvFormat(CsvOptions.read(options, settings), compression, encoding, List.of(), null);
    }

    public boolean parsesHeader() {
        return options.parseHeader();
    }

    public boolean readsEmptyAsNull() {
        return options.fields().emptyIsNull();
    }

    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        InputStream text = new TextInput(compression, encoding).open(stored.stream());
        return new CsvSlices(
                new Slicer(text, buffers, options.maxRecordBytes()),
                options,
                shape,
                headerShape == null ? shape : headerShape,
                notes);
    }

    @Override
    public Format findingHeaderOf(RecordShape load) {
        return new CsvFormat(options, compression, encoding, notes, load);
    }

    @Override
    public List<Format> otherDialects(RecordShape shape) {
        List<Format> readings = new ArrayList<>();
        CsvDialect dialect = options.dialect();
        // With one column, any separator that the file lacks would fit.
        if (shape.fields().size() > 1 || options.parseHeader()) {
            options.otherSeparators().forEach(other -> addReading(readings, other, other.separatorNote()));
        }
        if (options.unstated().unenclosedEscape()) {
            addReading(readings, dialect.withUnenclosedEscape('\\'), "Read with ESCAPE_UNENCLOSED_FIELD = '\\\\'.");
        }
        return readings;
    }

    private void addReading(List<Format> readings, CsvDialect dialect, String note) {
        if (!dialect.isAmbiguous()) {
            readings.add(
                    new CsvFormat(options.withDialect(dialect), compression, encoding, List.of(note), headerShape));
        }
    }
}
