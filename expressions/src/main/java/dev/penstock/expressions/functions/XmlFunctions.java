package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.xml.XmlText;
import dev.penstock.store.types.ColumnType.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of XML, which a VARIANT holds as objects with the tag under {@code @} and the content under {@code $}. */
final class XmlFunctions {
    private static final byte[] TAG = {'@'};

    private XmlFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "PARSE_XML",
                1,
                1,
                call -> Calls.map(OBJECT, List.of(JsonFunctions.blankAsNull(call.text(0))), XmlFunctions::parse));
        registry.define("CHECK_XML", 1, 1, call -> JsonFunctions.parseError(call.text(0), XmlFunctions::parse));
        registry.define("XMLGET", 2, 3, call -> {
            if (call.get(0).type() instanceof Text) {
                throw call.wrong(0, "a VARIANT, such as PARSE_XML gives");
            }
            Term content = JsonFunctions.get(call.document(0), Term.text("$"));
            return Calls.map(
                    OBJECT,
                    List.of(JsonFunctions.toArray(content), call.text(1), call.wholeOr(2, 0)),
                    XmlFunctions::child);
        });
    }

    private static byte[] parse(Row row) {
        return XmlText.toJson(row.bytes(0), row.start(0), row.end(0));
    }

    /** Picks from an array of child elements by tag and by instance, which counts from 0. */
    private static byte @Nullable [] child(Row row) {
        byte[] json = row.bytes(0);
        byte[] wanted = JsonBytes.quote(row.text(1)).getBytes(UTF_8);
        long instance = 0;
        for (int from = row.start(0) + 1; from < row.end(0) - 1; ) {
            int to = JsonBytes.valueEnd(json, from, row.end(0));
            int tag = JsonBytes.member(json, from, to, TAG, 0, TAG.length);
            boolean matches = tag != JsonBytes.ABSENT
                    && Arrays.equals(json, tag, JsonBytes.valueEnd(json, tag, to), wanted, 0, wanted.length);
            if (matches && instance++ == row.whole(2)) {
                return Arrays.copyOfRange(json, from, to);
            }
            from = to + 1;
        }
        return null;
    }
}
