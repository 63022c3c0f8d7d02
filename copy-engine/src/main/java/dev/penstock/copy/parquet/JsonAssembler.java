package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadValueException;
import java.util.Arrays;

/** Reassembles a row's nested value as JSON from its columns' repetition and definition levels. */
final class JsonAssembler {
    private static final String DISAGREEMENT = "the columns of a nested value disagree";

    private final ValueFormatter out;
    private final ScalarWriter scalars;
    private final ColumnReader[] columns;
    private final int maxBytes;
    /** For each stored column, its next entry and the end of the row's entries. */
    private final int[] next;

    private final int[] ends;
    private int start;

    /** {@code columns} is indexed by leaf, and must include every leaf of the nodes that will be written. */
    JsonAssembler(ValueFormatter out, ScalarWriter scalars, ColumnReader[] columns, int maxBytes) {
        this.out = out;
        this.scalars = scalars;
        this.columns = columns;
        this.maxBytes = maxBytes;
        this.next = new int[columns.length];
        this.ends = new int[columns.length];
    }

    /** Writes a node's value for one row. The node must not be inside a list or map. */
    void writeRow(SchemaNode node, int row) {
        for (SchemaNode.Leaf leaf : node.leaves()) {
            next[leaf.index()] = columns[leaf.index()].firstEntry(row);
            ends[leaf.index()] = columns[leaf.index()].firstEntry(row + 1);
        }
        start = out.length();
        write(node);
        for (SchemaNode.Leaf leaf : node.leaves()) {
            ParquetReadException.check(next[leaf.index()] == ends[leaf.index()], DISAGREEMENT);
        }
    }

    private void write(SchemaNode node) {
        int first = node instanceof SchemaNode.Leaf leaf
                ? leaf.index()
                : node.leaves().get(0).index();
        ParquetReadException.check(next[first] < ends[first], DISAGREEMENT);
        int definition = columns[first].definition(next[first]);
        if (definition < node.definitionLevel()) {
            writeNullOrEmpty(node, "null");
        } else if (node instanceof SchemaNode.Struct struct) {
            writeStruct(struct);
        } else if (!(node instanceof SchemaNode.Repeated repeated)) {
            scalars.write(columns[first], next[first]++, true);
        } else if (definition == node.definitionLevel()) {
            writeNullOrEmpty(node, repeated.key() == null ? "[]" : "{}");
        } else {
            writeItems(repeated, first);
        }
        if (out.length() - start > maxBytes) {
            throw new BadValueException(
                    "100069",
                    "22P02",
                    "The value is longer than the limit of " + maxBytes + " bytes as JSON. Load its parts instead.");
        }
    }

    /** Writes a null or an empty collection, which takes one entry in each of its leaf columns. */
    private void writeNullOrEmpty(SchemaNode node, String json) {
        out.ascii(json);
        for (SchemaNode.Leaf leaf : node.leaves()) {
            next[leaf.index()]++;
        }
    }

    private void writeStruct(SchemaNode.Struct struct) {
        char separator = '{';
        for (SchemaNode.Field child : struct.fields()) {
            out.symbol(separator);
            out.quoted(child.name());
            out.symbol(':');
            write(child.node());
            separator = ',';
        }
        out.symbol('}');
    }

    private void writeItems(SchemaNode.Repeated repeated, int first) {
        SchemaNode key = repeated.key();
        char separator = key == null ? '[' : '{';
        do {
            out.symbol(separator);
            if (key != null) {
                writeKey(key);
            }
            write(repeated.item());
            separator = ',';
        } while (next[first] < ends[first] && columns[first].repetition(next[first]) == repeated.repetition());
        out.symbol(key == null ? ']' : '}');
    }

    /** JSON's keys are strings, so any other key becomes the string of its JSON. */
    private void writeKey(SchemaNode key) {
        int from = out.length();
        write(key);
        if (out.bytes()[from] != '"') {
            byte[] json = Arrays.copyOfRange(out.bytes(), from, out.length());
            out.truncate(from);
            out.quoted(json, 0, json.length);
        }
        out.symbol(':');
    }
}
