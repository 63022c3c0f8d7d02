package dev.penstock.query.terms;

import static java.util.Map.entry;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes dates, times and timestamps as text, in Snowflake's formats. */
public final class MomentText {
    private static final Map<String, String> STRFTIME = Map.ofEntries(
            entry("YYYY", "%Y"),
            entry("YY", "%y"),
            entry("MMMM", "%B"),
            entry("MON", "%b"),
            entry("MM", "%m"),
            entry("DD", "%d"),
            entry("DY", "%a"),
            entry("HH24", "%H"),
            entry("HH12", "%I"),
            entry("HH", "%H"),
            entry("AM", "%p"),
            entry("PM", "%p"),
            entry("MI", "%M"),
            entry("SS", "%S"));

    private static final Pattern ELEMENT = Pattern.compile(
            "YYYY|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|AM|PM|MI|SS|FF[1-9]?|TZH:?TZM|\"[^\"]*\"|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final int MAX_FORMAT_CHARACTERS = 100;

    private MomentText() {}

    public static Term format(Term moment, String format) {
        if (format.length() > MAX_FORMAT_CHARACTERS) {
            throw SqlException.invalid(
                    "The format is longer than the limit of " + MAX_FORMAT_CHARACTERS + " characters.");
        }
        List<Term> pieces = new ArrayList<>(
                List.of(Term.of(ColumnType.Text.VARCHAR, "CASE WHEN %s IS NOT NULL THEN '' END", moment)));
        ELEMENT.matcher(format).results().forEach(element -> pieces.add(piece(moment, element.group())));
        return Term.of(ColumnType.Text.VARCHAR, "%s", Term.join(" || ", pieces));
    }

    static Term spell(Term moment) {
        ColumnType type = moment.type();
        if (type instanceof ColumnType.Timestamp timestamp) {
            return format(moment, "YYYY-MM-DD HH24:MI:SS.FF3" + (timestamp.zoned() ? " TZHTZM" : ""));
        }
        return format(moment, type instanceof ColumnType.Time ? "HH24:MI:SS" : "YYYY-MM-DD");
    }

    private static Term piece(Term moment, String written) {
        String element = written.toUpperCase(Locale.ROOT);
        String specifier = STRFTIME.get(element);
        if (specifier != null) {
            return Term.of(ColumnType.Text.VARCHAR, "strftime(%s, '%s')", Moments.calendarTime(moment), specifier);
        }
        if (element.startsWith("FF")) {
            String digits = element.equals("FF") ? "9" : element.substring(2);
            return Term.of(
                    ColumnType.Text.VARCHAR,
                    "left(printf('%%09d', %s), %s)",
                    Moments.nanosecondOfSecond(moment),
                    digits);
        }
        if (element.startsWith("TZH")) {
            Term minutes = Term.of(
                    ColumnType.Whole.INT,
                    "(%s - %s) // %d",
                    Moments.wallClock(moment),
                    moment,
                    Math.max(1, Moments.unitsIn(DatePart.MINUTE, moment.type())));
            return Term.of(
                    ColumnType.Text.VARCHAR,
                    "printf('%%s%%02d%2$s%%02d', if(%1$s < 0, '-', '+'), abs(%1$s) // 60, abs(%1$s) %% 60)",
                    minutes,
                    element.contains(":") ? ":" : "");
        }
        if (written.length() > 1 && written.startsWith("\"")) {
            return Term.text(written.substring(1, written.length() - 1));
        }
        if (Character.isLetter(written.charAt(0)) && !element.equals("T")) {
            throw SqlException.invalid(
                    "The format has no element that starts at '" + written + "'. Put literal text in double quotes.");
        }
        return Term.text(written);
    }
}
