package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadValue;
import java.util.Arrays;

/** Puts a row's nested value together from the levels of its columns, as JSON. */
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

    /** The columns are in the file's order; those of the values asked for must be there. */
    JsonAssembler(ValueFormatter out, ScalarWriter scalars, ColumnReader[] columns, int maxBytes) {
        this.out = out;
        this.scalars = scalars;
        this.columns = columns;
        this.maxBytes = maxBytes;
        this.next = new int[columns.length];
        this.ends = new int[columns.length];
    }

    /** Writes a value that is itself in no list. */
    void writeRow(Node node, int row) {
        for (Node.Leaf leaf : node.leaves()) {
            next[leaf.index()] = columns[leaf.index()].firstEntry(row);
            ends[leaf.index()] = columns[leaf.index()].firstEntry(row + 1);
        }
        start = out.length();
        write(node);
        for (Node.Leaf leaf : node.leaves()) {
            Unreadable.check(next[leaf.index()] == ends[leaf.index()], DISAGREEMENT);
        }
    }

    private void write(Node node) {
        int first = node instanceof Node.Leaf leaf
                ? leaf.index()
                : node.leaves().get(0).index();
        Unreadable.check(next[first] < ends[first], DISAGREEMENT);
        int definition = columns[first].definition(next[first]);
        if (definition < node.definedAt()) {
            writeHollow(node, "null");
        } else if (node instanceof Node.Struct struct) {
            writeStruct(struct);
        } else if (!(node instanceof Node.Repeated repeated)) {
            scalars.write(columns[first], next[first]++, true);
        } else if (definition == node.definedAt()) {
            writeHollow(node, repeated.key() == null ? "[]" : "{}");
        } else {
            writeItems(repeated, first);
        }
        if (out.length() - start > maxBytes) {
            throw new BadValue(
                    "100069",
                    "22P02",
                    "The value is longer than the limit of " + maxBytes + " bytes as JSON. Load its parts instead.");
        }
    }

    /** A null or empty value has one entry in each of its columns. */
    private void writeHollow(Node node, String json) {
        out.ascii(json);
        for (Node.Leaf leaf : node.leaves()) {
            next[leaf.index()]++;
        }
    }

    private void writeStruct(Node.Struct struct) {
        char separator = '{';
        for (Node.Member member : struct.members()) {
            out.symbol(separator);
            out.quoted(member.name());
            out.symbol(':');
            write(member.node());
            separator = ',';
        }
        out.symbol('}');
    }

    private void writeItems(Node.Repeated repeated, int first) {
        Node key = repeated.key();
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
    private void writeKey(Node key) {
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
