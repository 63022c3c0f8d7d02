package dev.penstock.cli;

import dev.penstock.cli.text.Printable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints a result as an aligned text table. Column widths come from the first rows, so that a long result streams. */
final class TableOutput {
    private static final int ROWS_MEASURED = 1000;
    /** A longer value overflows its column, rather than widening it for every row. */
    private static final int MAX_WIDTH = 200;

    private final List<ResultColumn> columns;
    private final int[] widths;
    private final PrintWriter out;

    private TableOutput(List<ResultColumn> columns, List<List<String>> lines, PrintWriter out) {
        this.columns = columns;
        this.out = out;
        this.widths = new int[columns.size()];
        Arrays.setAll(
                widths,
                column -> Math.min(
                        MAX_WIDTH,
                        lines.stream()
                                .mapToInt(line -> width(line.get(column)))
                                .max()
                                .orElse(0)));
    }

    static void print(Rows rows, boolean header, PrintWriter out) {
        List<List<String>> first = new ArrayList<>();
        first.add(rows.columns().stream()
                .map(column -> Printable.text(column.name()))
                .toList());
        List<@Nullable Object> row = rows.next();
        for (; row != null && first.size() <= ROWS_MEASURED; row = rows.next()) {
            first.add(cells(row));
        }
        TableOutput table = new TableOutput(rows.columns(), first, out);
        if (header) {
            table.printRule();
            table.printLine(first.get(0));
        }
        table.printRule();
        first.stream().skip(1).forEach(table::printLine);
        for (; row != null; row = rows.next()) {
            table.printLine(cells(row));
        }
        table.printRule();
    }

    private static List<String> cells(List<@Nullable Object> row) {
        List<String> cells = new ArrayList<>();
        row.forEach(value -> cells.add(value == null ? "NULL" : Printable.text(ValueText.of(value))));
        return cells;
    }

    private void printRule() {
        out.println(IntStream.of(widths)
                .mapToObj(width -> "-".repeat(width + 2))
                .collect(Collectors.joining("+", "+", "+")));
    }

    private void printLine(List<String> cells) {
        StringBuilder line = new StringBuilder("|");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
            line.append(' ')
                    .append(ValueText.isNumber(columns.get(column).type()) ? padding + cell : cell + padding)
                    .append(" |");
        }
        out.println(line);
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
