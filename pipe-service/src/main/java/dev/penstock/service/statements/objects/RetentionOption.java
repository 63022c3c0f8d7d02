package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Options;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.RetentionDays;
import dev.penstock.store.definitions.Table;
import java.util.Optional;

/** Reads DATA_RETENTION_TIME_IN_DAYS, for a table, a schema or a database. */
final class RetentionOption {
    private static final String NAME = "DATA_RETENTION_TIME_IN_DAYS";

    private RetentionOption() {}

    static Optional<Integer> read(Options options) {
        return options.parsed(NAME, text -> {
            if (!text.matches("[0-9]{1,2}") || Integer.parseInt(text) > RetentionDays.MAX) {
                throw new IllegalArgumentException("It takes a whole number from 0 to " + RetentionDays.MAX + ".");
            }
            return Integer.valueOf(text);
        });
    }

    /** The table with the retention that its CREATE states, or otherwise with the given one. */
    static Table statedOr(int days, Table table, Statement.TableCreation create) {
        return table.withRetentionDays(
                read(new Options(create.options(), "a table")).orElse(days));
    }
}
