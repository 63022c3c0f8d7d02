package dev.penstock.copy.avro;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.FileCompression;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.typed.StringOptions;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.expressions.names.Options;
import java.io.IOException;
import java.io.InputStream;

/**
 * The Avro file format. Flat fields are decoded straight into columns. For any others, each record is transcoded to a
 * line of JSON, from which the JSON reader picks the fields.
 */
public final class AvroFormat implements Format {
    private final FileCompression compression;
    private final StringOptions strings;
    private final FormatSettings settings;

    private AvroFormat(FileCompression compression, StringOptions strings, FormatSettings settings) {
        this.compression = compression;
        this.strings = strings;
        this.settings = settings;
    }

    public static Format of(Options options, FormatSettings settings) {
        TypedFiles.rejectTextFormatOptions(options);
        return new AvroFormat(
                options.choice("COMPRESSION", FileCompression.class).orElse(FileCompression.AUTO),
                StringOptions.read(options, settings),
                settings);
    }

    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        InputStream content = compression.decompress(stored.stream());
        try {
            ContainerFileReader file = new ContainerFileReader(content);
            return new AvroSlices(
                    file, new AvroLayout(CompiledSchema.of(file.schema()), shape, strings, settings), buffers);
        } catch (IOException e) {
            // A decoder may hold native memory.
            content.close();
            throw e;
        }
    }
}
