package dev.penstock.copy.parquet;

import dev.penstock.copy.format.Format;
import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.names.Options;
import java.io.IOException;

/** The Parquet file format. Only the columns that a load wants are fetched and decoded. */
public final class ParquetFormat implements Format {
    private final ParquetOptions options;

    private ParquetFormat(ParquetOptions options) {
        this.options = options;
    }

    public static Format of(Options options, FormatSettings settings) {
        return new ParquetFormat(ParquetOptions.read(options, settings));
    }

    @Override
    public SliceReader open(StoredFile stored, RecordShape shape, SliceBuffer.Source buffers) throws IOException {
        try {
            Footer footer = Footer.read(stored);
            SchemaNode.Struct root = SchemaTreeBuilder.read(footer.metadata().getSchema(), options);
            return new ParquetSlices(stored, footer, new ParquetProjection(root, shape), options, buffers);
        } catch (ParquetReadException error) {
            throw error.asBadFile();
        }
    }
}
