package dev.penstock.copy.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.penstock.copy.format.Selector;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.JsonText;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Extracts the value at a path from JSON text, for paths that lead into a Parquet list, map or JSON column. */
final class JsonPathExtractor {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(JsonText.UNLIMITED)
            .build();

    private JsonPathExtractor() {}

    /**
     * The JSON at the path, with a string unquoted if {@code bare}. Null if the path is missing or its value is null.
     */
    static byte @Nullable [] find(byte[] json, int from, int to, List<Selector.Step> steps, boolean bare) {
        try (JsonParser parser = JSON.createParser(json, from, to - from)) {
            parser.nextToken();
            for (Selector.Step step : steps) {
                if (!(step instanceof Selector.Key key ? enter(parser, key) : enter(parser, (Selector.Index) step))) {
                    return null;
                }
            }
            JsonToken token = parser.currentToken();
            if (token == JsonToken.VALUE_NULL) {
                return null;
            }
            if (token.isScalarValue() && (bare || token != JsonToken.VALUE_STRING)) {
                return parser.getText().getBytes(UTF_8);
            }
            int start = from + (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren().finishToken();
            int end = from + (int) parser.currentLocation().getByteOffset();
            return Arrays.copyOfRange(json, start, end);
        } catch (IOException e) {
            throw new BadValueException(
                    "100069", "22P02", "Error parsing JSON in " + BadValueException.quote(json, from, to) + ".");
        }
    }

    private static boolean enter(JsonParser parser, Selector.Key key) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            return false;
        }
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equals(key.name())) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    private static boolean enter(JsonParser parser, Selector.Index index) throws IOException {
        if (!parser.isExpectedStartArrayToken()) {
            return false;
        }
        for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
            if (i == index.index()) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }
}
