package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.VARIANT;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.util.List;

/**
 * The arguments of a call, converted as the function asks for them.
 *
 * @param column the type that the whole expression is loaded into, or UNTYPED
 */
record Arguments(String function, List<Term> all, ColumnType column) {
    int size() {
        return all.size();
    }

    Term get(int index) {
        return all.get(index);
    }

    /** The results that a function chooses among. */
    List<Term> branches(List<Term> results) {
        return Coercions.widenForColumn(results, column);
    }

    Term text(int index) {
        return Coercions.text(get(index));
    }

    Term textOr(int index, String otherwise) {
        return index < size() ? text(index) : Term.text(otherwise);
    }

    List<Term> texts() {
        return all.stream().map(Coercions::text).toList();
    }

    /** A binary value as it is, and any other as text. */
    Term bytes(int index) {
        return get(index).type() instanceof Binary ? get(index) : text(index);
    }

    Term number(int index) {
        return Coercions.number(get(index));
    }

    Term whole(int index) {
        return Coercions.whole(get(index));
    }

    Term wholeOr(int index, long otherwise) {
        return index < size() ? whole(index) : Term.number(otherwise);
    }

    Term temporal(int index) {
        return Coercions.temporal(get(index));
    }

    Term variant(int index) {
        return Casts.cast(get(index), VARIANT);
    }

    Term document(int index) {
        return Coercions.document(get(index));
    }

    boolean isLiteralText(int index) {
        return index < size() && get(index).literal() instanceof String;
    }

    String literalText(int index) {
        if (get(index).literal() instanceof String text) {
            return text;
        }
        throw wrong(index, "text in single quotes");
    }

    String literalTextOr(int index, String otherwise) {
        return index < size() ? literalText(index) : otherwise;
    }

    int literalNumberOr(int index, int least, int most, int otherwise) {
        if (index >= size()) {
            return otherwise;
        }
        if (get(index).type() instanceof Whole
                && get(index).literal() instanceof BigDecimal number
                && number.longValue() >= least
                && number.longValue() <= most) {
            return number.intValue();
        }
        throw wrong(index, "a whole number from " + least + " to " + most + ", written out");
    }

    SqlException wrong(int index, String wanted) {
        return SqlException.invalid("Argument " + (index + 1) + " of " + function + " must be " + wanted + ".");
    }
}
