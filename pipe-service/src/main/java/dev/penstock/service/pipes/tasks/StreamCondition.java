package dev.penstock.service.pipes.tasks;

import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A task's WHEN that only asks whether streams have data, which is cheap enough to test after every commit. */
public sealed interface StreamCondition {
    /** Parses a condition. It is empty unless it consists of calls of SYSTEM$STREAM_HAS_DATA, AND and OR. */
    static Optional<StreamCondition> parse(@Nullable String condition) {
        return condition == null ? Optional.empty() : of(SqlParser.parseExpression(condition));
    }

    boolean holds(Predicate<Name> hasData);

    List<Name> streams();

    record HasData(Name stream) implements StreamCondition {
        @Override
        public boolean holds(Predicate<Name> hasData) {
            return hasData.test(stream);
        }

        @Override
        public List<Name> streams() {
            return List.of(stream);
        }
    }

    /** Parts joined by AND if {@code needsAll}, and otherwise by OR. */
    record Joined(boolean needsAll, List<StreamCondition> parts) implements StreamCondition {
        @Override
        public boolean holds(Predicate<Name> hasData) {
            return needsAll
                    ? parts.stream().allMatch(part -> part.holds(hasData))
                    : parts.stream().anyMatch(part -> part.holds(hasData));
        }

        @Override
        public List<Name> streams() {
            return parts.stream().flatMap(part -> part.streams().stream()).toList();
        }
    }

    private static Optional<StreamCondition> of(Expression expression) {
        if (expression instanceof Expression.And and) {
            return joined(true, and.operands());
        }
        if (expression instanceof Expression.Or or) {
            return joined(false, or.operands());
        }
        if (expression instanceof Expression.Comparison comparison
                && comparison.operator() == Expression.Comparison.Operator.EQUAL
                && comparison.right().equals(new Expression.BooleanLiteral(true))) {
            return of(comparison.left());
        }
        return expression instanceof Expression.Call call
                        && call.function().equals("SYSTEM$STREAM_HAS_DATA")
                        && call.arguments().size() == 1
                        && call.arguments().get(0) instanceof Expression.TextLiteral name
                ? Optional.of(new HasData(SqlParser.parseName(name.value())))
                : Optional.empty();
    }

    private static Optional<StreamCondition> joined(boolean needsAll, List<Expression> operands) {
        List<StreamCondition> parts =
                operands.stream().flatMap(operand -> of(operand).stream()).toList();
        return parts.size() == operands.size() ? Optional.of(new Joined(needsAll, parts)) : Optional.empty();
    }
}
