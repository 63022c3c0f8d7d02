package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Detects a CSV file's separator from its first records, when FIELD_DELIMITER is unset. Counting fields is not enough:
 * decimal commas can split a semicolon-separated file into just as many.
 */
record SeparatorDetector(CsvOptions options, WantedColumns wanted) {
    private static final int RECORDS_COMPARED = 20;
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[\\d.'\\h]{1,40},\\d{1,40}");

    /** Detects the dialect. {@code first} is the header, or the first record if there is no header. */
    CsvDialect detect(SampleRecord first) throws BadFileException {
        List<SampleRecord> candidates = wanted.areOneValue()
                ? List.of()
                : options.otherSeparators().stream()
                        .filter(other -> first.holds(other.separator()[0]))
                        .map(first::in)
                        .filter(candidate -> candidate.size() > 1)
                        .toList();
        if (candidates.isEmpty()) {
            return first.dialect();
        }
        if (options.hasHeader()) {
            // If the default separator fits, ignore one matching name inside a header cell, such as "lat;lon".
            SampleRecord bestNamed = Stream.concat(
                            Stream.of(first),
                            candidates.stream()
                                    .filter(candidate -> splitsData(candidate)
                                            && (countNames(candidate) > 1 || !fitsWithData(first))))
                    .max(Comparator.comparingInt(this::countNames))
                    .orElseThrow();
            if (countNames(bestNamed) > 0) {
                return bestNamed.dialect();
            }
            if (!fitsWithData(first)) {
                List<SampleRecord> fitting =
                        candidates.stream().filter(this::fitsWithData).toList();
                return (fitting.size() == 1 ? fitting.get(0) : first).dialect();
            }
        }
        for (SampleRecord candidate : first.dialect().separator()[0] == ',' ? candidates : List.<SampleRecord>of()) {
            if (beatsCommas(candidate, first)) {
                return candidate.dialect();
            }
        }
        return first.dialect();
    }

    private int countNames(SampleRecord header) {
        return wanted.countNamedIn(header, Integer.MAX_VALUE);
    }

    private boolean splitsData(SampleRecord header) {
        SampleRecord data = header.next().skippingEmptyRows(options);
        return !data.exists() || data.size() > 1 || data.error() != RecordScanner.QuoteError.NONE;
    }

    private boolean fitsWithData(SampleRecord header) {
        SampleRecord data = header.next().skippingEmptyRows(options);
        return wanted.fit(header) && (!data.exists() || data.isAsWideAs(header));
    }

    /** When both separators fit the first records, decides by the columns' types, or fails the file if it cannot. */
    private boolean beatsCommas(SampleRecord candidate, SampleRecord byCommas) throws BadFileException {
        String separator = new String(candidate.dialect().separator(), UTF_8);
        List<SampleRecord> candidateRows = rowsIfAllFit(candidate);
        if (candidateRows.isEmpty()
                || !allContaining(
                        ",",
                        candidateRows,
                        (position, value) -> isText(position, value) || isDecimal(position, value))) {
            return false;
        }
        List<SampleRecord> commaRows = rowsIfAllFit(byCommas);
        if (commaRows.isEmpty()) {
            return false;
        }
        if (!allContaining(separator, commaRows, (position, value) -> takesText(position))) {
            return true;
        }
        // Text often has a semicolon or a bar, but rarely a tab except at its end. Decimal commas suggest semicolons.
        boolean ambiguous = separator.equals("\t")
                ? candidateRows.stream()
                        .anyMatch(row -> !row.get(row.size() - 1).isEmpty())
                : separator.equals(";") && allContaining(",", candidateRows, this::isDecimal);
        if (ambiguous) {
            String other = candidate.dialect().separatorAsSql();
            throw new BadFileException(
                    "Both ',' and " + other + " could separate the fields of this file. State FIELD_DELIMITER = "
                            + other + " or FIELD_DELIMITER = ','.");
        }
        return false;
    }

    /** The first data records, or none unless they all have the same width and it fits the load. */
    private List<SampleRecord> rowsIfAllFit(SampleRecord first) {
        List<SampleRecord> rows = new ArrayList<>();
        SampleRecord row = options.hasHeader() ? first.next().skippingEmptyRows(options) : first;
        for (; row.exists() && rows.size() < RECORDS_COMPARED; row = row.next().skippingEmptyRows(options)) {
            if (!wanted.fit(row) || !row.isAsWideAs(first)) {
                return List.of();
            }
            rows.add(row);
        }
        return rows;
    }

    /** Whether every value that contains the text passes the test, which is given its position and the value. */
    private static boolean allContaining(String text, List<SampleRecord> rows, BiPredicate<Integer, String> test) {
        return rows.stream()
                .allMatch(row -> IntStream.range(0, row.size())
                        .allMatch(position ->
                                !row.get(position).contains(text) || test.test(position, row.get(position))));
    }

    private boolean takesText(int position) {
        return wanted.at(position)
                .map(field -> field.text() || field.type() instanceof ColumnType.Json)
                .orElse(true);
    }

    /** Whether a value with commas is plausible text. A comma at either end or before a quote suggests a separator. */
    private boolean isText(int position, String value) {
        return takesText(position) && !value.startsWith(",") && !value.endsWith(",") && !value.contains(",\"");
    }

    private boolean isDecimal(int position, String value) {
        return DECIMAL_COMMA.matcher(value).matches()
                && wanted.at(position)
                        .map(field -> field.text() || (field.isNumber() && !isWhole(field.type())))
                        .orElse(true);
    }

    private static boolean isWhole(ColumnType type) {
        return type instanceof ColumnType.Whole || (type instanceof ColumnType.Decimal decimal && decimal.scale() == 0);
    }
}
