package dev.penstock.expressions.types;

import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Something that has a SQL type: a node of the typed tree, as kernels see it. */
public interface Typed {
    ColumnType type();

    /** The time zone in which a zoned timestamp is read as a date and a time of day. Null for other types. */
    @Nullable
    ZoneId zone();
}
