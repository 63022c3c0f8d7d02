package dev.penstock.query.functions;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static dev.penstock.query.functions.Registry.Parameter.TEXT;
import static dev.penstock.query.functions.Registry.Parameter.WHOLE;
import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.query.external.SessionFact;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Concatenation;
import dev.penstock.query.terms.Term;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of text. */
final class TextFunctions {
    /** Snowflake reads position 0 as 1, and a negative length as 0. */
    private static final String POSITION = "if(%2$s = 0, 1, %2$s)";

    private TextFunctions() {}

    static void addTo(Registry registry) {
        registry.scalar("CONCAT", 1, Signature.MANY, call -> Concatenation.of(call.all()));
        registry.scalar("LAST_QUERY_ID", 0, 1, TextFunctions::lastQueryId);
        for (SessionFact fact : SessionFact.values()) {
            registry.scalar(
                    "CURRENT_" + fact,
                    0,
                    0,
                    call -> textOrNull(call.site().externals().current(fact)));
        }
        registry.scalar(
                "SYSTEM$PIPE_STATUS",
                1,
                1,
                call -> Term.text(call.site().externals().pipeStatus(call.literalText(0))));
        registry.scalar("CONCAT_WS", 2, Signature.MANY, TextFunctions::concatenateWithSeparator);
        registry.scalar(
                "LENGTH LEN",
                1,
                1,
                call -> isBinary(call.get(0))
                        ? Term.of(INT, "octet_length(%s)", call.get(0))
                        : Term.of(INT, "length(%s)", Coercions.text(call.get(0))));
        registry.scalar("MD5 MD5_HEX", 1, 1, call -> Term.of(VARCHAR, "md5(%s)", bytes(call.get(0))));
        registry.scalar("SHA1 SHA1_HEX", 1, 1, call -> Term.of(VARCHAR, "sha1(%s)", bytes(call.get(0))));
        registry.scalar("SHA2 SHA2_HEX", 1, 1, call -> Term.of(VARCHAR, "sha256(%s)", bytes(call.get(0))));
        registry.scalar("HEX_ENCODE", 1, 1, call -> Term.of(VARCHAR, "hex(%s)", bytes(call.get(0))));
        registry.scalar("OCTET_LENGTH", 1, 1, call -> Term.of(INT, "octet_length(%s)", bytes(call.get(0))));
        for (String name : List.of("TRIM", "LTRIM", "RTRIM")) {
            registry.template(name, VARCHAR, name + "(%s, ' ')", TEXT);
            registry.template(name, VARCHAR, name + "(%s, %s)", TEXT, TEXT);
        }
        for (String name : List.of("LEFT", "RIGHT")) {
            registry.template(name, VARCHAR, name + "(%1$s, if(%2$s < 0, 0, %2$s))", TEXT, WHOLE);
        }
        registry.template("SUBSTR SUBSTRING", VARCHAR, "substr(%1$s, " + POSITION + ")", TEXT, WHOLE);
        registry.template(
                "SUBSTR SUBSTRING",
                VARCHAR,
                "substr(%1$s, " + POSITION + ", if(%3$s < 0, 0, %3$s))",
                TEXT,
                WHOLE,
                WHOLE);
        registry.template(
                "SPLIT_PART",
                VARCHAR,
                "CASE WHEN %2$s = '' THEN %1$s WHEN %1$s || %2$s || %3$s IS NOT NULL THEN split_part(%1$s, %2$s, if(%3$s = 0, 1, %3$s)) END",
                TEXT,
                TEXT,
                WHOLE);
        registry.template("REPLACE", VARCHAR, "replace(%s, %s, '')", TEXT, TEXT);
        registry.template("REPLACE", VARCHAR, "replace(%s, %s, %s)", TEXT, TEXT, TEXT);
        registry.template("TRANSLATE", VARCHAR, "translate(%s, %s, %s)", TEXT, TEXT, TEXT);
        registry.template("REPEAT", VARCHAR, "repeat(%s, %s)", TEXT, WHOLE);
        registry.template("ASCII UNICODE", INT, "ascii(%s)::BIGINT", TEXT);
        registry.template("POSITION CHARINDEX", INT, "strpos(%2$s, %1$s)", TEXT, TEXT);
        registry.template("CONTAINS", BOOLEAN, "contains(%s, %s)", TEXT, TEXT);
        registry.template("STARTSWITH", BOOLEAN, "starts_with(%s, %s)", TEXT, TEXT);
        registry.template("ENDSWITH", BOOLEAN, "ends_with(%s, %s)", TEXT, TEXT);
    }

    private static Term concatenateWithSeparator(Arguments call) {
        List<Term> texts = call.all().stream().map(Coercions::text).toList();
        return Term.of(
                VARCHAR,
                "CASE WHEN %s THEN concat_ws(%s) END",
                ConditionalFunctions.noneNull(texts),
                Term.join(", ", texts));
    }

    private static Term lastQueryId(Arguments call) {
        int back = call.size() == 0
                ? -1
                : call.literalNumber(0, -Integer.MAX_VALUE, Integer.MAX_VALUE).intValue();
        return textOrNull(call.site().externals().lastQueryId(back));
    }

    private static Term textOrNull(@Nullable String text) {
        return text == null ? Coercions.text(Term.NULL) : Term.text(text);
    }

    private static Term bytes(Term term) {
        return isBinary(term) ? term : Term.of(ColumnType.Binary.BINARY, "encode(%s)", Coercions.text(term));
    }

    private static boolean isBinary(Term term) {
        return term.type() instanceof ColumnType.Binary;
    }
}
