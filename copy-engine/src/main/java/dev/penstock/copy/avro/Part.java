package dev.penstock.copy.avro;

import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFile;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;

/** A schema, with what each of its values needs worked out once. */
final class Part {
    final Schema schema;
    final Schema.Type type;
    final Logical logical;

    /** A record's fields, a union's branches, or the items of an array or a map. */
    final Part[] children;

    /** As JSON: all that stands before each field of a record, or each symbol of an enum. */
    final byte[][] words;

    /** A record may hold itself, so each is made only once. */
    private Part(Schema schema, IdentityHashMap<Schema, Part> made) {
        made.put(schema, this);
        this.schema = schema;
        this.type = schema.getType();
        this.logical = Logical.of(schema);
        List<Schema> inner = switch (type) {
            case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
            case UNION -> schema.getTypes();
            case ARRAY -> List.of(schema.getElementType());
            case MAP -> List.of(schema.getValueType());
            default -> List.of();
        };
        this.children = new Part[inner.size()];
        for (int i = 0; i < children.length; i++) {
            Part known = made.get(inner.get(i));
            children[i] = known != null ? known : new Part(inner.get(i), made);
        }
        this.words = switch (type) {
            case RECORD ->
                schema.getFields().stream()
                        .map(field -> quoted(field.pos() > 0 ? "," : "", field.name(), ":"))
                        .toArray(byte[][]::new);
            case ENUM ->
                schema.getEnumSymbols().stream()
                        .map(symbol -> quoted("", symbol, ""))
                        .toArray(byte[][]::new);
            default -> new byte[0][];
        };
    }

    static Part of(Schema schema) throws BadFile {
        try {
            return new Part(schema, new IdentityHashMap<>());
        } catch (StackOverflowError e) {
            throw Container.damaged("its schema cannot be read");
        }
    }

    private static byte[] quoted(String before, String name, String after) {
        ValueFormatter json = new ValueFormatter();
        json.ascii(before);
        json.quoted(name);
        json.ascii(after);
        return Arrays.copyOf(json.bytes(), json.length());
    }
}
