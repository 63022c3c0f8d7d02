package dev.penstock.query.translation;

import dev.penstock.sql.tree.Expression;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds how many fields of its staged files a query reads. */
final class Positions {
    private Positions() {}

    /** The highest {@code $n} anywhere in a part of the tree, which is made of records and lists, and at least 1. */
    static int highest(@Nullable Object node) {
        if (node instanceof Expression.Positional positional) {
            return positional.number();
        }
        int highest = 1;
        if (node instanceof List<?> list) {
            for (Object element : list) {
                highest = Math.max(highest, highest(element));
            }
        } else if (node instanceof Record parent) {
            for (RecordComponent component : parent.getClass().getRecordComponents()) {
                highest = Math.max(highest, highest(child(parent, component)));
            }
        }
        return highest;
    }

    private static @Nullable Object child(Record parent, RecordComponent component) {
        try {
            return component.getAccessor().invoke(parent);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("The records of the tree are public.", impossible);
        }
    }
}
