package dev.penstock.query.kernels;

import static dev.penstock.expressions.kernels.JsonBytes.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.sql.tree.FlattenArguments.Mode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBWritableVector;

/**
 * The Java function behind FLATTEN, which lists the members of a JSON value exactly as they are written. It takes the
 * value, its path, a mode and whether to recurse. A Java function cannot return a list to DuckDB, so it returns one
 * text, whose entries and parts are separated by control characters that JSON never holds, or NULL if there are no
 * entries.
 */
public final class FlattenKernel {
    public static final String NAME = "flatten_json";
    public static final char BETWEEN_ENTRIES = 30;
    public static final char BETWEEN_PARTS = 31;

    /** The parts of an entry. The key and the path are JSON strings, and a part that does not apply is empty. */
    public enum Part {
        KEY,
        PATH,
        INDEX,
        VALUE,
        /** Where the entry's container lies in the input, in characters from 1. */
        CONTAINER_START,
        CONTAINER_LENGTH
    }

    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][A-Za-z0-9_$]*");
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(JsonText.UNLIMITED)
            .build();

    /** A value that lies in the input from {@code start} up to {@code end}. */
    private record Member(String key, String path, String index, int start, int end, String container) {}

    private final String json;
    private final char[] characters;
    private final Mode mode;

    private FlattenKernel(String json, Mode mode) {
        this.json = json;
        this.characters = json.toCharArray();
        this.mode = mode;
    }

    public static void register(Connection connection) throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(NAME)
                .withParameters(String.class, String.class, String.class, boolean.class)
                .withReturnType(String.class)
                .withVectorizedFunction(FlattenKernel::apply)
                .register(connection);
    }

    private static void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        for (long row = 0; row < input.rowCount(); row++) {
            String entries = input.vector(0).isNull(row)
                    ? ""
                    : new FlattenKernel(
                                    input.vector(0).getString(row),
                                    Mode.valueOf(input.vector(2).getString(row)))
                            .entries(
                                    input.vector(1).getString(row),
                                    input.vector(3).getBoolean(row));
            if (entries.isEmpty()) {
                output.setNull(row);
            } else {
                output.setString(row, entries);
            }
        }
    }

    private String entries(String path, boolean recursive) {
        StringJoiner entries = new StringJoiner(String.valueOf(BETWEEN_ENTRIES));
        Deque<Member> pending = new ArrayDeque<>(members(path, 0, json.length()));
        while (!pending.isEmpty()) {
            Member member = pending.removeFirst();
            entries.add(String.join(
                    String.valueOf(BETWEEN_PARTS),
                    member.key,
                    quote(member.path),
                    member.index,
                    json.substring(member.start, member.end),
                    member.container));
            if (recursive) {
                List<Member> inner = members(member.path, member.start, member.end);
                Collections.reverse(inner);
                inner.forEach(pending::addFirst);
            }
        }
        return entries.toString();
    }

    private List<Member> members(String path, int start, int end) {
        List<Member> members = new ArrayList<>();
        boolean isObject = characters[start] == '{';
        if ((!isObject && characters[start] != '[') || mode == (isObject ? Mode.ARRAY : Mode.OBJECT)) {
            return members;
        }
        String container =
                Integer.toString(json.codePointCount(0, start) + 1) + BETWEEN_PARTS + json.codePointCount(start, end);
        try (JsonParser parser = JSON.createParser(characters, start, end - start)) {
            parser.nextToken();
            for (JsonToken token = parser.nextValue(); !token.isStructEnd(); token = parser.nextValue()) {
                String key = isObject ? parser.currentName() : null;
                int from = start + (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                int to = start + (int) parser.currentLocation().getCharOffset();
                String index = Integer.toString(members.size());
                members.add(
                        key == null
                                ? new Member("", path + "[" + index + "]", index, from, to, container)
                                : new Member(quote(key), pathTo(key, path), "", from, to, container));
            }
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
        return members;
    }

    private static String pathTo(String key, String parent) {
        if (!PLAIN_KEY.matcher(key).matches()) {
            return parent + "['" + key.replace("'", "''") + "']";
        }
        return parent.isEmpty() ? key : parent + "." + key;
    }
}
