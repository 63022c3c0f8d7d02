package dev.penstock.query.translation;

import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A whole query in DuckDB's SQL. Its columns are known by their positions. */
record Output(String sql, List<OutputColumn> columns) {
    Output {
        DuckDbSql.checkSize(sql.length());
    }

    static Output of(String sql, List<ResultColumn> columns, ZoneId zone) {
        return new Output(
                sql,
                columns.stream()
                        .map(column -> OutputColumn.of(column.name(), column.type(), zone))
                        .toList());
    }

    List<ColumnType> types() {
        return columns.stream().map(OutputColumn::type).toList();
    }

    List<ResultColumn> resultColumns() {
        return columns.stream().map(OutputColumn::toResultColumn).toList();
    }

    /** The query with its first columns renamed. */
    Output renamed(List<String> names, Position position) {
        if (names.size() > columns.size()) {
            throw SqlException.invalid(
                    "There are " + names.size() + " column names for " + columns.size() + " columns.", position);
        }
        List<OutputColumn> renamed = new ArrayList<>(columns);
        for (int index = 0; index < names.size(); index++) {
            renamed.set(index, columns.get(index).named(names.get(index)));
        }
        return new Output(sql, renamed);
    }

    /** The query with a function applied to each column. The function is also given the column's index. */
    Output mapColumns(BiFunction<Term, Integer, Term> function, Translation translation) {
        From from = From.of(this, List.of(), translation);
        List<Field> fields = IntStream.range(0, columns.size())
                .mapToObj(index -> new Field(
                        columns.get(index).name(),
                        function.apply(from.fields().get(index).term(), index)))
                .toList();
        return fields.equals(from.fields())
                ? this
                : new Output(
                        "SELECT " + translation.writer().write(", ", Field.terms(fields)) + " FROM " + from.sql(),
                        fields.stream().map(Field::column).toList());
    }
}
