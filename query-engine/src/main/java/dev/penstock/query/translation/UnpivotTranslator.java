package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.functions.Coercions;
import dev.penstock.expressions.tree.Term;
import dev.penstock.query.codegen.SqlWriter;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;

/** Translates UNPIVOT, which repeats each row once for each listed column, with that column's name and value. */
final class UnpivotTranslator {
    private UnpivotTranslator() {}

    static Output translate(Relation.Unpivot unpivot, From source, Translation translation) {
        List<Field> kept = new ArrayList<>(Field.shown(source.fields()));
        List<Term> listed = new ArrayList<>();
        for (SelectItem.Renaming column : unpivot.columns()) {
            Field field = Field.require(kept, column.column(), "UNPIVOT", unpivot.position());
            kept.remove(field);
            listed.add(field.term());
        }
        List<Term> values = Coercions.unify(listed, translation.zone());
        List<Term> names = unpivot.columns().stream()
                .map(column -> Term.text(column.name()))
                .toList();
        List<ResultColumn> columns =
                new ArrayList<>(kept.stream().map(Field::column).toList());
        columns.add(new ResultColumn(unpivot.nameColumn(), VARCHAR));
        columns.add(new ResultColumn(unpivot.valueColumn(), values.get(0).type()));

        SqlWriter writer = translation.writer();
        String value = translation.uniqueName("");
        String rows = "SELECT " + (kept.isEmpty() ? "" : writer.write(", ", Field.terms(kept)) + ", ")
                + "unnest([" + writer.write(", ", names) + "]) AS " + translation.uniqueName("") + ", unnest(["
                + writer.write(", ", values) + "]) AS " + value
                + " FROM " + source.sql();
        return new Output(
                unpivot.includesNulls() ? rows : "SELECT * FROM (" + rows + ") WHERE " + value + " IS NOT NULL",
                columns);
    }
}
