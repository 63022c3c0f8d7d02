package dev.penstock.store.definitions;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.penstock.store.columns.Constant;
import dev.penstock.store.types.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table. Segments know it by its id, which is never reused.
 *
 * @param defaultSql the expression that fills the column when a load gives it no value
 * @param whenAbsent what the rows of a segment that lacks the column hold, if not NULL
 */
public record TableColumn(
        long id,
        String name,
        ColumnType type,
        boolean nullable,
        @JsonInclude(NON_EMPTY) @Nullable String defaultSql,
        @JsonInclude(NON_EMPTY) @Nullable AutoIncrement autoIncrement,
        @JsonInclude(NON_EMPTY) String comment,
        @JsonInclude(NON_EMPTY) @Nullable Constant whenAbsent) {
    /** {@code sequence} is set only in the stand-ins that {@link Sequence#numbering} makes. */
    public record AutoIncrement(
            long start,
            long step,
            @JsonInclude(NON_EMPTY) @Nullable Sequence sequence) {
        public AutoIncrement(long start, long step) {
            this(start, step, null);
        }
    }

    public TableColumn {
        // An empty comment is not stored.
        comment = requireNonNullElse(comment, "");
    }

    public TableColumn(long id, String name, ColumnType type, boolean nullable) {
        this(id, name, type, nullable, null, null, "", null);
    }

    /** The same declaration under a new column id, with the value that older segments read as. */
    public TableColumn withStorage(long newId, @Nullable Constant absent) {
        return new TableColumn(newId, name, type, nullable, defaultSql, autoIncrement, comment, absent);
    }

    public TableColumn withName(String changed) {
        return new TableColumn(id, changed, type, nullable, defaultSql, autoIncrement, comment, whenAbsent);
    }

    public TableColumn withNullable(boolean changed) {
        return new TableColumn(id, name, type, changed, defaultSql, autoIncrement, comment, whenAbsent);
    }

    public TableColumn withComment(String changed) {
        return new TableColumn(id, name, type, nullable, defaultSql, autoIncrement, changed, whenAbsent);
    }

    /** The new DEFAULT, or none, also takes the place of an AUTOINCREMENT. */
    public TableColumn withDefault(@Nullable String sql) {
        return new TableColumn(id, name, type, nullable, sql, null, comment, whenAbsent);
    }

    public TableColumn withType(ColumnType changed, @Nullable Constant absent) {
        return new TableColumn(id, name, changed, nullable, defaultSql, autoIncrement, comment, absent);
    }
}
