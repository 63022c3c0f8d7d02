package dev.penstock.copy.rows;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.plan.ColumnSource;
import dev.penstock.expressions.assignment.Evaluator;
import dev.penstock.expressions.convert.Converter;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.IntStream;

/** Fills a column by name, and with its DEFAULT or AUTOINCREMENT in the rows whose records lack that name. */
final class DefaultFiller implements Fillers.Filler {
    private interface Defaults {
        void append(int count, Converter.ErrorListener errors);
    }

    private final RecordWindow window;
    private final int field;
    private final Fillers.Filler fromRecords;
    private final Column loaded;
    private final Column fallbacks;
    private final Defaults defaults;

    DefaultFiller(
            RecordWindow window,
            ColumnSource.FieldOrDefault source,
            ColumnType type,
            Fillers.Filler fromRecords,
            AutoIncrementSource numbering) {
        this.window = window;
        this.field = source.field().index();
        this.fromRecords = fromRecords;
        this.loaded = Fillers.scratch(type);
        this.fallbacks = Fillers.scratch(type);
        if (source.fallback() instanceof ColumnSource.Numbered numbered) {
            defaults = (count, errors) -> numbering.append(numbered.column(), count, (FixedColumn) fallbacks, errors);
        } else {
            Evaluator evaluator =
                    ((ColumnSource.Computed) source.fallback()).assignment().newEvaluator();
            defaults = (count, errors) -> evaluator.append(List.of(), count, fallbacks, errors);
        }
    }

    @Override
    public void fill(Column target) {
        Records records = window.records();
        int[] lacking = IntStream.range(0, window.size())
                .filter(row ->
                        records.lacks(row, field) && !window.rejections.rows().get(row))
                .toArray();
        if (lacking.length == 0) {
            fromRecords.fill(target);
            return;
        }
        loaded.truncate(0);
        fallbacks.truncate(0);
        fromRecords.fill(loaded);
        defaults.append(lacking.length, (index, error) -> window.rejections.reject(lacking[index], field, error));
        int next = 0;
        for (int row = 0; row < window.size(); row++) {
            if (next < lacking.length && lacking[next] == row) {
                target.appendRow(fallbacks, next++);
            } else {
                target.appendRow(loaded, row);
            }
        }
    }
}
