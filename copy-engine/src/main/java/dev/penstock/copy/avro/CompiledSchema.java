package dev.penstock.copy.avro;

import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFileException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;

/** An Avro schema node, with its logical type, children and JSON fragments precomputed for {@link JsonTranscoder}. */
final class CompiledSchema {
    final Schema schema;
    final Schema.Type type;
    final LogicalTypeInfo logical;

    /** A record's fields, a union's branches, or the items of an array or a map. */
    final CompiledSchema[] children;

    /** For a record, the JSON before each field's value, such as {@code ,"id":}. For an enum, each quoted symbol. */
    final byte[][] jsonFragments;

    /** {@code made} has the nodes built so far, because a schema may be recursive. */
    private CompiledSchema(Schema schema, IdentityHashMap<Schema, CompiledSchema> made) {
        made.put(schema, this);
        this.schema = schema;
        this.type = schema.getType();
        this.logical = AvroTypes.of(schema);
        List<Schema> inner = switch (type) {
            case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
            case UNION -> schema.getTypes();
            case ARRAY -> List.of(schema.getElementType());
            case MAP -> List.of(schema.getValueType());
            default -> List.of();
        };
        this.children = new CompiledSchema[inner.size()];
        for (int i = 0; i < children.length; i++) {
            CompiledSchema known = made.get(inner.get(i));
            children[i] = known != null ? known : new CompiledSchema(inner.get(i), made);
        }
        this.jsonFragments = switch (type) {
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

    static CompiledSchema of(Schema schema) throws BadFileException {
        try {
            return new CompiledSchema(schema, new IdentityHashMap<>());
        } catch (StackOverflowError e) {
            throw ContainerFileReader.corrupt("its schema cannot be read");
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
