package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadFile;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the separator that a file's first records show, where the statement names none. Counting fields is not enough:
 * decimal commas can split a file of semicolons into just as many.
 */
record SeparatorDetector(CsvOptions options, WantedColumns wanted) {
    private static final int RECORDS_COMPARED = 20;
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[\\d.'\\h]{1,40},\\d{1,40}");

    /** Takes the header, or the first record if there is none. */
    Dialect detect(RecordText first) throws BadFile {
        List<RecordText> rivals = wanted.areOneValue()
                ? List.of()
                : options.otherSeparators().stream()
                        .filter(other -> first.holds(other.separator()[0]))
                        .map(first::in)
                        .filter(rival -> rival.size() > 1)
                        .toList();
        if (rivals.isEmpty()) {
            return first.dialect();
        }
        if (options.hasHeader()) {
            // Where the usual separator fits, one name inside a cell of the header, as in "lat;lon", is chance.
            RecordText bestNamed = Stream.concat(
                            Stream.of(first),
                            rivals.stream()
                                    .filter(rival ->
                                            splitsData(rival) && (countNames(rival) > 1 || !fitsWithData(first))))
                    .max(Comparator.comparingInt(this::countNames))
                    .orElseThrow();
            if (countNames(bestNamed) > 0) {
                return bestNamed.dialect();
            }
            if (!fitsWithData(first)) {
                List<RecordText> fitting =
                        rivals.stream().filter(this::fitsWithData).toList();
                return (fitting.size() == 1 ? fitting.get(0) : first).dialect();
            }
        }
        for (RecordText rival : first.dialect().separator()[0] == ',' ? rivals : List.<RecordText>of()) {
            if (beatsCommas(rival, first)) {
                return rival.dialect();
            }
        }
        return first.dialect();
    }

    private int countNames(RecordText header) {
        return wanted.countNamedIn(header, Integer.MAX_VALUE);
    }

    private boolean splitsData(RecordText header) {
        RecordText data = header.next().skippingEmptyRows(options);
        return !data.exists() || data.size() > 1 || data.fault() != RecordScanner.Fault.NONE;
    }

    private boolean fitsWithData(RecordText header) {
        RecordText data = header.next().skippingEmptyRows(options);
        return wanted.fit(header) && (!data.exists() || data.isAsWideAs(header));
    }

    /** Where both separators fit the first records, the columns' types decide. If they cannot, the file is refused. */
    private boolean beatsCommas(RecordText rival, RecordText byCommas) throws BadFile {
        String separator = new String(rival.dialect().separator(), UTF_8);
        List<RecordText> rivalRows = rowsIfAllFit(rival);
        if (rivalRows.isEmpty()
                || !allHolding(
                        ",", rivalRows, (position, value) -> isText(position, value) || isDecimal(position, value))) {
            return false;
        }
        List<RecordText> commaRows = rowsIfAllFit(byCommas);
        if (commaRows.isEmpty()) {
            return false;
        }
        if (!allHolding(separator, commaRows, (position, value) -> takesText(position))) {
            return true;
        }
        // Text often holds a semicolon or a bar, but seldom a tab, unless at its end. Decimal commas go with
        // semicolons.
        boolean inDoubt = separator.equals("\t")
                ? rivalRows.stream().anyMatch(row -> !row.get(row.size() - 1).isEmpty())
                : separator.equals(";") && allHolding(",", rivalRows, this::isDecimal);
        if (inDoubt) {
            String other = rival.dialect().spellSeparator();
            throw new BadFile(
                    "Both ',' and " + other + " could separate the fields of this file. State FIELD_DELIMITER = "
                            + other + " or FIELD_DELIMITER = ','.");
        }
        return false;
    }

    /** The first records of data, or none unless all are of one width that fits. */
    private List<RecordText> rowsIfAllFit(RecordText first) {
        List<RecordText> rows = new ArrayList<>();
        RecordText row = options.hasHeader() ? first.next().skippingEmptyRows(options) : first;
        for (; row.exists() && rows.size() < RECORDS_COMPARED; row = row.next().skippingEmptyRows(options)) {
            if (!wanted.fit(row) || !row.isAsWideAs(first)) {
                return List.of();
            }
            rows.add(row);
        }
        return rows;
    }

    /** Whether each value that holds the text passes the test, which also gets its position. */
    private static boolean allHolding(String text, List<RecordText> rows, BiPredicate<Integer, String> test) {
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

    /** A comma at an edge or before a quote is a separator, and no part of the text. */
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
