package dev.penstock.query.translation;

import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.DatePart;
import dev.penstock.query.terms.Moments;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SqlException;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds an INTERVAL such as {@code '1 month, -2 days'}, one step after another. */
final class Intervals {
    private static final Pattern STEP = Pattern.compile("\\s*([+-]?[0-9]{1,18})\\s*([A-Za-z]+)?\\s*");

    private Intervals() {}

    static Term shift(Term start, Expression.Interval interval, boolean backwards) {
        Term moment = Coercions.temporal(start);
        for (String text : interval.text().split(",", DatePart.values().length)) {
            Matcher step = STEP.matcher(text);
            if (!step.matches()) {
                throw SqlException.invalid(
                        "An INTERVAL is whole numbers with units, as in '1 day, 2 hours'.", interval.position());
            }
            BigDecimal amount = new BigDecimal(step.group(1));
            DatePart part = step.group(2) == null ? DatePart.SECOND : DatePart.named(step.group(2));
            moment = Moments.add(part, Term.number(backwards ? amount.negate() : amount), moment);
        }
        return moment;
    }
}
