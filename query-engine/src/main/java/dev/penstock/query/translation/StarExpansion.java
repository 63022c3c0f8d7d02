package dev.penstock.query.translation;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Expands {@code *} into the columns that it stands for, applying its EXCLUDE, REPLACE and RENAME in that order. */
final class StarExpansion {
    private StarExpansion() {}

    static List<Field> expand(SelectItem.AllColumns star, Scope scope, Binder binder) {
        List<Field> fields = new ArrayList<>(Field.shown(scope.fieldsOf(star.table())));
        if (fields.isEmpty()) {
            throw SqlException.invalid(
                    star.table() == null
                            ? "SELECT * needs a FROM clause that has columns."
                            : "The FROM clause has no table or alias " + star.table() + ".",
                    star.position());
        }
        for (String name : star.excluded()) {
            fields.remove(indexOf(name, fields, star, "EXCLUDE"));
        }
        if (fields.isEmpty()) {
            throw SqlException.invalid("EXCLUDE leaves no column to select.", star.position());
        }
        checkDistinct(
                star.replaced().stream().map(SelectItem.Replacement::column).toList(), star, "REPLACE");
        for (SelectItem.Replacement replacement : star.replaced()) {
            fields.set(
                    indexOf(replacement.column(), fields, star, "REPLACE"),
                    new Field(replacement.column(), binder.bind(replacement.value())));
        }
        checkDistinct(star.renamed().stream().map(SelectItem.Renaming::column).toList(), star, "RENAME");
        List<Field> renamed = new ArrayList<>(fields);
        for (SelectItem.Renaming renaming : star.renamed()) {
            int index = indexOf(renaming.column(), fields, star, "RENAME");
            renamed.set(index, new Field(renaming.name(), fields.get(index).term()));
        }
        return renamed;
    }

    private static int indexOf(String name, List<Field> fields, SelectItem.AllColumns star, String clause) {
        return fields.indexOf(Field.require(fields, name, clause, star.position()));
    }

    private static void checkDistinct(List<String> names, SelectItem.AllColumns star, String clause) {
        if (Set.copyOf(names).size() < names.size()) {
            throw SqlException.invalid(clause + " names a column twice.", star.position());
        }
    }
}
