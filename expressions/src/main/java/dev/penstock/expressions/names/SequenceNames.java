package dev.penstock.expressions.names;

import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.TableColumn;
import java.util.Optional;

/** Recognises {@code sequence.NEXTVAL}, which the parser reads as a column of a table. */
public final class SequenceNames {
    private static final String NEXTVAL = "NEXTVAL";

    private SequenceNames() {}

    /** The sequence's name, if the expression is exactly {@code name.NEXTVAL}. */
    public static Optional<Name> in(Expression expression) {
        return expression instanceof Expression.Column column && column.name().equals(NEXTVAL)
                ? Optional.ofNullable(column.table())
                : Optional.empty();
    }

    /** The full name of the sequence that is the column's DEFAULT, if one is. */
    public static Optional<Name> inDefault(TableColumn column) {
        String text = column.defaultSql();
        return text != null && text.endsWith(NEXTVAL) ? in(SqlParser.parseExpression(text)) : Optional.empty();
    }

    /** The DEFAULT that takes a sequence's values, as it is stored. */
    public static String asDefault(QualifiedName sequence) {
        return SqlText.name(sequence.parts()) + "." + NEXTVAL;
    }

    /** The stand-in that numbers a column from the sequence of its DEFAULT, or the column itself if it has no such DEFAULT. */
    public static TableColumn numbering(TableColumn column, Definitions definitions) {
        return inDefault(column)
                .map(name -> Names.require(Sequence.class, new QualifiedName(name.parts()), null, definitions)
                        .numbering(column.name(), column.type()))
                .orElse(column);
    }
}
