package dev.penstock.cli.editing;

import dev.penstock.cli.connections.SqlConnection;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.api.wire.ClientResult;
import dev.penstock.sql.parser.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The names that the store has. They are asked for at a Tab, and remembered until the next prompt. */
final class Names {
    private static final long PATIENCE_SECONDS = 3;

    enum Kind {
        DATABASE,
        SCHEMA,
        TABLE,
        STAGE,
        PIPE
    }

    private final SqlConnection connection;
    private final Map<String, List<String>> byStatement = new HashMap<>();

    Names(SqlConnection connection) {
        this.connection = connection;
    }

    void forget() {
        byStatement.clear();
    }

    /** Those in the database or schema that the qualifier names, or with none, in the current one. */
    List<String> of(Kind kind, String qualifier) {
        if (qualifier.isEmpty()) {
            return ask("SHOW " + kind + "S", "name");
        }
        return kind == Kind.DATABASE
                ? List.of()
                : ask("SHOW " + kind + "S IN " + (kind == Kind.SCHEMA ? "DATABASE " : "SCHEMA ") + qualifier, "name");
    }

    /** Those of the table, or with none, of every table in the current schema. */
    List<String> columns(String table) {
        return ask("SHOW COLUMNS" + (table.isEmpty() ? "" : " IN TABLE " + table), "column_name");
    }

    /** A name that is wrong, or a daemon that is away, only leaves nothing to offer. */
    private List<String> ask(String statement, String column) {
        return byStatement.computeIfAbsent(
                statement,
                unknown -> CompletableFuture.supplyAsync(() -> fetch(statement, column))
                        .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .exceptionally(failure -> List.of())
                        .join());
    }

    private List<String> fetch(String statement, String column) {
        try (ClientResult result = connection.runAside(statement)) {
            int index = result.rows().columns().stream()
                    .map(ResultColumn::name)
                    .toList()
                    .indexOf(column);
            List<String> names = new ArrayList<>();
            for (List<@Nullable Object> row = result.rows().next();
                    row != null;
                    row = result.rows().next()) {
                names.add(String.valueOf(row.get(index)));
            }
            // A name must not drive the terminal.
            names.removeIf(name -> name.chars().anyMatch(Character::isISOControl));
            return names.stream().map(SqlText::identifier).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
