package dev.penstock.copy.parquet;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Selector;
import dev.penstock.copy.typed.StringOptions;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.types.ColumnType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes one field of a Parquet row as text: JSON for a VARIANT, OBJECT or ARRAY column, otherwise the plain value. */
final class FieldTextWriter {
    private final SchemaNode node;
    private final List<Selector.Step> rest;
    private final boolean json;
    private final ColumnReader[] columns;
    private final StringOptions strings;
    private final boolean changesStrings;
    private final ValueFormatter out;
    private final ScalarWriter scalars;
    private final JsonAssembler assembler;

    FieldTextWriter(
            ParquetProjection.FieldSource fieldSource,
            ColumnReader[] columns,
            ParquetOptions options,
            ValueFormatter out) {
        this.node = requireNonNull(fieldSource.node());
        this.rest = fieldSource.rest();
        this.json = fieldSource.field().type() instanceof ColumnType.Json;
        this.columns = columns;
        this.strings = options.strings();
        this.changesStrings = strings.mayChange(fieldSource.field());
        this.out = out;
        this.scalars = new ScalarWriter(
                out, strings.replaceInvalid(), fieldSource.field().type());
        this.assembler = new JsonAssembler(out, scalars, columns, options.maxRecordBytes());
    }

    /** Whether the output needs no JSON validation. A map, or a struct with duplicate names, might repeat a key. */
    boolean isCheckedJson() {
        return json && hasDistinctKeys(node);
    }

    /** Appends a row's text to the buffer, and sets the row in {@code target} to that range or to null. */
    void write(int row, TextValues target) {
        ColumnReader first = columns[node.leaves().get(0).index()];
        int start = out.length();
        if (first.definition(first.firstEntry(row)) < node.definitionLevel()) {
            target.setNull(row);
        } else if (!rest.isEmpty()) {
            writePart(row, target);
        } else if (node instanceof SchemaNode.Leaf leaf && !json) {
            scalars.write(first, row, false);
            if (changesStrings && leaf.logicalType().isString()) {
                setString(target, row, start);
            } else {
                target.set(row, start, out.length());
            }
        } else {
            assembler.writeRow(node, row);
            target.set(row, start, out.length());
        }
    }

    private void writePart(int row, TextValues target) {
        int start = out.length();
        assembler.writeRow(node, row);
        byte[] part = JsonPathExtractor.find(out.bytes(), start, out.length(), rest, !json);
        out.truncate(start);
        if (part == null) {
            target.setNull(row);
        } else {
            out.raw(part, 0, part.length);
            target.set(row, start, out.length());
        }
    }

    private void setString(TextValues target, int row, int start) {
        byte[] bytes = out.bytes();
        int from = start;
        int to = out.length();
        if (strings.trimSpace()) {
            while (from < to && isBlank(bytes[from])) {
                from++;
            }
            while (from < to && isBlank(bytes[to - 1])) {
                to--;
            }
        }
        target.set(row, from, to);
        for (byte[] word : strings.nullIf()) {
            if (Arrays.equals(bytes, from, to, word, 0, word.length)) {
                target.setNull(row);
            }
        }
    }

    private static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }

    private static boolean hasDistinctKeys(SchemaNode node) {
        if (node instanceof SchemaNode.Struct struct) {
            Set<String> names = new HashSet<>();
            return struct.fields().stream().allMatch(child -> names.add(child.name()) && hasDistinctKeys(child.node()));
        }
        return !(node instanceof SchemaNode.Repeated repeated)
                || (repeated.key() == null && hasDistinctKeys(repeated.item()));
    }
}
