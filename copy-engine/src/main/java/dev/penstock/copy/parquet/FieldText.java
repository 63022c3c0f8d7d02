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

/** Spells one field of a row: as JSON for a VARIANT, OBJECT or ARRAY, and otherwise as its bare text. */
final class FieldText {
    private final Node node;
    private final List<Selector.Step> rest;
    private final boolean json;
    private final ColumnReader[] columns;
    private final StringOptions strings;
    private final boolean changesStrings;
    private final ValueFormatter out;
    private final ScalarWriter scalars;
    private final JsonAssembler assembler;

    FieldText(Selection.Pick pick, ColumnReader[] columns, ParquetOptions options, ValueFormatter out) {
        this.node = requireNonNull(pick.node());
        this.rest = pick.rest();
        this.json = pick.field().type() instanceof ColumnType.Json;
        this.columns = columns;
        this.strings = options.strings();
        this.changesStrings = strings.mayChange(pick.field());
        this.out = out;
        this.scalars =
                new ScalarWriter(out, strings.replaceInvalid(), pick.field().type());
        this.assembler = new JsonAssembler(out, scalars, columns, options.maxRecordBytes());
    }

    /** Whether all that this writes is valid JSON as it stands. A map or a struct might repeat a key. */
    boolean isCheckedJson() {
        return json && hasDistinctKeys(node);
    }

    /** Appends a row's text, and sets the row to that or to null. */
    void write(int row, TextValues target) {
        ColumnReader first = columns[node.leaves().get(0).index()];
        int start = out.length();
        if (first.definition(first.firstEntry(row)) < node.definedAt()) {
            target.setNull(row);
        } else if (!rest.isEmpty()) {
            writePart(row, target);
        } else if (node instanceof Node.Leaf leaf && !json) {
            scalars.write(first, row, false);
            if (changesStrings && leaf.meaning().isString()) {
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
        byte[] part = JsonPart.find(out.bytes(), start, out.length(), rest, !json);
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

    private static boolean hasDistinctKeys(Node node) {
        if (node instanceof Node.Struct struct) {
            Set<String> names = new HashSet<>();
            return struct.members().stream()
                    .allMatch(member -> names.add(member.name()) && hasDistinctKeys(member.node()));
        }
        return !(node instanceof Node.Repeated repeated)
                || (repeated.key() == null && hasDistinctKeys(repeated.item()));
    }
}
