package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.text.Fields.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTextTest {
    private final Fields fields = new Fields();
    private final Parser<String> any = json(JsonText.Kind.ANY);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' { "a b" : [ 1 , null ],\t"é" : { } } ' | {"a b":[1,null],"é":{}}
            [ "a\\" b", "c\\\\" , "😀 \\u00e9" ]     | ["a\\" b","c\\\\","😀 \\u00e9"]
            [1.10, -0, 1E+400, 0.12345678901234567890123] | [1.10,-0,1E+400,0.12345678901234567890123]
            ' 12 '                                   | 12
            """)
    void onlyTheSpaceBetweenTokensIsLost(String text, String expected) {
        assertThat(fields.parse(any, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ANY    | ``                    | there is no value
            ANY    | 1 2                   | more than one value
            ANY    | {"a":[1               | the text ends too soon
            ANY    | "abc                  | the text ends too soon
            ANY    | [{"a":1,"\\u0061":2}] | Duplicate field 'a'
            ANY    | hello                 | Unrecognized token 'hello'
            ANY    | NaN                   | Non-standard token 'NaN'
            ANY    | "\\q"                 | Unrecognized character escape
            ANY    | [1}                   | Unexpected close marker '}'
            ANY    | /* */ 1               | Unexpected character ('/'
            OBJECT | [1]                   | the value is not an OBJECT
            ARRAY  | {}                    | the value is not an ARRAY
            """)
    void errorsGiveTheReasonAndTheValue(JsonText.Kind kind, String text, String reason) {
        assertThat(fields.refusal(json(kind), text).getMessage())
                .startsWith("Error parsing JSON: " + reason)
                .contains("in '" + text + "'")
                .doesNotContain("Feature", "Source");
    }

    @Test
    void nestingEndsAtAThousand() {
        String deepest = "[".repeat(1000) + "]".repeat(1000);
        assertThat(fields.parse(json(JsonText.Kind.ARRAY), deepest)).isEqualTo(deepest);
        assertThat(fields.refusal(any, "[" + deepest + "]")).hasMessageContaining("deeper than the limit of 1000");
    }

    @Test
    void keysStringsAndNumbersHaveNoLimit() {
        String text = "{\"" + "k".repeat(60_000) + "\":[\"" + "s".repeat(21_000_000) + "\"," + "7".repeat(5000) + "]}";
        assertThat(fields.parse(json(JsonText.Kind.OBJECT), text).length()).isEqualTo(text.length());
    }

    @Test
    void otherEncodingsAreNotGuessed() {
        assertThat(fields.refusal(any, "[\0]\0").code()).isEqualTo("100069");
    }

    private static Parser<String> json(JsonText.Kind kind) {
        return (bytes, from, to) -> new String(JsonText.normalize(bytes, from, to, kind), UTF_8);
    }
}
