package dev.penstock.query.translation;

import static dev.penstock.expressions.types.TypeRules.UNTYPED;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.expressions.types.Typed;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A column of a translated query. A zoned timestamp keeps the zone that CONVERT_TIMEZONE gave it. */
record OutputColumn(String name, ColumnType type, @Nullable ZoneId zone) implements Typed {
    static OutputColumn of(String name, ColumnType type, ZoneId zone) {
        return new OutputColumn(name, type, TypeRules.isZoned(type) ? zone : null);
    }

    OutputColumn named(String other) {
        return new OutputColumn(other, type, zone);
    }

    /** A column of nothing but NULL has no type, and is returned as text. */
    ResultColumn toResultColumn() {
        return new ResultColumn(name, type.equals(UNTYPED) ? VARCHAR : type);
    }
}
