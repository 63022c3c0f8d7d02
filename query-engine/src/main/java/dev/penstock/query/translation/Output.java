package dev.penstock.query.translation;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A whole query in DuckDB's SQL. Its columns are known by their places. */
record Output(String sql, List<ResultColumn> columns) {
    Output {
        Term.checkSize(sql.length());
    }

    List<ColumnType> types() {
        return columns.stream().map(ResultColumn::type).toList();
    }

    /** The query with its first columns renamed. */
    Output renamed(List<String> names, Position position) {
        if (names.size() > columns.size()) {
            throw SqlException.invalid(
                    "There are " + names.size() + " column names for " + columns.size() + " columns.", position);
        }
        List<ResultColumn> renamed = new ArrayList<>(columns);
        for (int index = 0; index < names.size(); index++) {
            renamed.set(
                    index, new ResultColumn(names.get(index), columns.get(index).type()));
        }
        return new Output(sql, renamed);
    }

    /** The query with its columns converted to the types. */
    Output converted(List<ColumnType> targets, Translation translation) {
        if (targets.equals(types())) {
            return this;
        }
        From from = From.of(this, List.of(), translation);
        List<Field> fields = IntStream.range(0, targets.size())
                .mapToObj(index -> new Field(
                        columns.get(index).name(),
                        Casts.cast(from.fields().get(index).term(), targets.get(index))))
                .toList();
        return new Output(
                "SELECT " + Term.join(", ", fields.stream().map(Field::term).toList()) + " FROM " + from.sql(),
                fields.stream().map(Field::column).toList());
    }
}
