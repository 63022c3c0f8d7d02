package dev.penstock.service.statements;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.SnowflakeType;
import dev.penstock.service.statements.session.Variable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Executes SET, UNSET and SHOW VARIABLES. */
record VariableStatements(Session session, QueryRunner queries) {
    private static final int MAX_VARIABLES = 1000;
    private static final int MAX_CHARACTERS = 16_384;

    Result set(Statement.SetVariables set) {
        if (!session.isKept()) {
            throw SqlException.invalid(
                    "SET needs a session that lasts beyond this statement. Use a driver or penstock sql, or send the value as a binding.");
        }
        Map<String, Variable> values = evaluate(set);
        if (Stream.concat(session.variables().keySet().stream(), values.keySet().stream())
                        .distinct()
                        .count()
                > MAX_VARIABLES) {
            throw SqlException.invalid("A session may have at most 1,000 variables. UNSET some first.");
        }
        session.setVariables(values);
        return Result.status(Result.DONE, List.of());
    }

    Result unset(Statement.UnsetVariables unset) {
        session.unsetVariables(
                unset.names().stream().map(VariableStatements::key).toList());
        return Result.status(Result.DONE, List.of());
    }

    Result show(Statement.ShowVariables show) {
        Predicate<String> like = LikeFilter.of(show.like());
        return Result.of(new ResultTable<Map.Entry<String, Variable>>()
                .number("session_id", variable -> null)
                .timestamp("created_on", variable -> null)
                .timestamp("updated_on", variable -> null)
                .text("name", Map.Entry::getKey)
                .text("value", variable -> variable.getValue().text())
                .text(
                        "type",
                        variable -> SnowflakeType.of(variable.getValue().type()).name())
                .text("comment", variable -> "")
                .of(session.variables().entrySet().stream()
                        .filter(variable -> like.test(variable.getKey()))
                        .toList()));
    }

    private Map<String, Variable> evaluate(Statement.SetVariables set) {
        try (Rows rows = queries.run(set.values(), null).rows()) {
            List<@Nullable Object> row = rows.next();
            if (row == null || row.size() != set.names().size() || rows.next() != null) {
                throw SqlException.invalid("SET needs one row, with as many values as it names variables.");
            }
            Map<String, Variable> values = new HashMap<>();
            for (int index = 0; index < row.size(); index++) {
                Variable value = Variable.of(rows.columns().get(index).type(), row.get(index));
                if (value.text() != null && value.text().length() > MAX_CHARACTERS) {
                    throw SqlException.invalid(
                            "A variable holds at most 16,384 characters. Keep a longer value in a temporary table.");
                }
                values.put(key(set.names().get(index)), value);
            }
            return values;
        }
    }

    /** A variable's name ignores case, even in double quotes. */
    private static String key(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
