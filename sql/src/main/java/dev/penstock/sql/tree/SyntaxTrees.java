package dev.penstock.sql.tree;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches syntax trees for the nodes of one kind. */
public final class SyntaxTrees {
    private SyntaxTrees() {}

    /** Every such node at or below the root, which is a node or a list of nodes. */
    public static <T> List<T> all(Class<T> kind, Object root) {
        List<T> found = new ArrayList<>();
        collect(kind, root, found);
        return found;
    }

    /** Walks the tree by reflection, since all its nodes are records and lists. */
    private static <T> void collect(Class<T> kind, @Nullable Object node, List<T> found) {
        if (kind.isInstance(node)) {
            found.add(kind.cast(node));
        }
        if (node instanceof List<?> list) {
            for (Object element : list) {
                collect(kind, element, found);
            }
        } else if (node instanceof Record parent) {
            for (RecordComponent component : parent.getClass().getRecordComponents()) {
                collect(kind, child(parent, component), found);
            }
        }
    }

    private static @Nullable Object child(Record parent, RecordComponent component) {
        try {
            return component.getAccessor().invoke(parent);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("The records of the tree are public.", impossible);
        }
    }
}
