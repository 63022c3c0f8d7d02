package dev.penstock.benchmarks.data;

import java.nio.file.Path;
import java.util.List;

/**
 * Generated CSV files, each with a header line.
 *
 * @param csvBytes their size before any compression
 */
public record DataSet(Path folder, List<Field> fields, long rows, long csvBytes) {}
