package dev.penstock.benchmarks.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A folder of generated files.
 *
 * @param textBytes the size of their rows as plain text, by which rates are reckoned
 */
public record DataSet(Path folder, Format format, List<Field> fields, long rows, long textBytes) {
    public enum Format {
        CSV,
        JSON,
        PARQUET,
        AVRO,
        XML
    }

    public List<Path> files() throws IOException {
        return Folders.filesIn(folder);
    }
}
