package dev.penstock.soak.ledger;

import dev.penstock.soak.files.DataFile;
import dev.penstock.testdaemon.Row;
import java.util.stream.IntStream;

/** What one query saw of one version of a file. */
public record Sighting(int file, int version, long rows, long distinctLines, long sumOfReadings, long padding) {
    /** Gives the rows that {@link #of(Row)} reads. */
    public static String query(String table, IdRange files) {
        return """
                SELECT file_id, version, COUNT(*), COUNT(DISTINCT line), SUM(reading), SUM(LENGTH(padding))
                FROM %s WHERE file_id >= %d AND file_id < %d GROUP BY file_id, version""".formatted(table, files.from(), files.until());
    }

    public static Sighting of(Row row) {
        return new Sighting(
                (int) row.number(0), (int) row.number(1), row.number(2), row.number(3), row.number(4), row.number(5));
    }

    /** What a table shows that has the file whole and once. */
    public static Sighting whole(DataFile file) {
        long sum =
                IntStream.rangeClosed(1, file.rows()).mapToLong(file::reading).sum();
        return new Sighting(
                file.id(), file.version(), file.rows(), file.rows(), sum, (long) file.rows() * file.padding());
    }
}
