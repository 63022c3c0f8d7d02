package dev.penstock.copy.format;

import dev.penstock.sql.tree.FlattenArguments;
import java.util.List;

/**
 * The LATERAL FLATTEN of a COPY: which array or object of each document gives the records.
 *
 * @param input how messages name the array or object, as in {@code $1:Records}
 * @param outer whether a document with nothing to flatten gives one record all the same
 */
public record Flattening(List<Selector.Step> steps, String input, boolean outer, FlattenArguments.Mode mode) {
    /** Whether a JSON value that starts with this byte is flattened. */
    public boolean opens(byte first) {
        return first == '['
                ? mode != FlattenArguments.Mode.OBJECT
                : first == '{' && mode != FlattenArguments.Mode.ARRAY;
    }

    /** Whether a path of the document leads to the flattened value, into it, or to something that holds it. */
    public boolean overlaps(Selector.Path path) {
        int shared = Math.min(steps.size(), path.steps().size());
        return steps.subList(0, shared).equals(path.steps().subList(0, shared));
    }
}
