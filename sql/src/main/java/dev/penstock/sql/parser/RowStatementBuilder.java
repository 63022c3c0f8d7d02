package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.AliasContext;
import dev.penstock.sql.grammar.StatementParser.AssignmentsContext;
import dev.penstock.sql.grammar.StatementParser.DeleteContext;
import dev.penstock.sql.grammar.StatementParser.ExpressionContext;
import dev.penstock.sql.grammar.StatementParser.MergeClauseContext;
import dev.penstock.sql.grammar.StatementParser.MergeContext;
import dev.penstock.sql.grammar.StatementParser.RelationsContext;
import dev.penstock.sql.grammar.StatementParser.UpdateContext;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.MergeClause;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SetItem;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds one DELETE, UPDATE or MERGE statement. */
final class RowStatementBuilder {
    private final QueryBuilder queries = new QueryBuilder();

    Statement delete(DeleteContext context) {
        return new Statement.Delete(
                Terminals.name(context.name()),
                alias(context.alias()),
                relations(context.relations()),
                optional(context.expression()));
    }

    Statement update(UpdateContext context) {
        return new Statement.Update(
                Terminals.name(context.name()),
                alias(context.alias()),
                set(context.assignments()),
                relations(context.relations()),
                optional(context.expression()));
    }

    Statement merge(MergeContext context) {
        List<MergeClause> clauses = DepthCounter.each(context.mergeClause(), this::clause);
        for (int index = 0; index < clauses.size(); index++) {
            MergeClause clause = clauses.get(index);
            if (clauses.subList(0, index).stream()
                    .anyMatch(earlier -> earlier.condition() == null
                            && earlier.action().inserts() == clause.action().inserts())) {
                throw SqlException.invalid(
                        "No row can reach this clause, since an earlier one of its kind has no AND. Put that one last.",
                        clause.position());
            }
        }
        return new Statement.Merge(
                Terminals.name(context.name()),
                alias(context.alias()),
                queries.source(context.source()),
                queries.expression(context.expression()),
                clauses);
    }

    private MergeClause clause(MergeClauseContext context) {
        if (context.unread() != null) {
            throw SqlException.invalid(
                    "WHEN NOT MATCHED BY is not Snowflake's. For rows that the source lacks, use DELETE or UPDATE with NOT EXISTS.",
                    Terminals.position(context));
        }
        return new MergeClause(optional(context.expression()), action(context), Terminals.position(context));
    }

    private MergeClause.Action action(MergeClauseContext context) {
        if (context.DELETE() != null) {
            return new MergeClause.DeleteRow();
        }
        if (context.UPDATE() != null) {
            return context.ALL() != null
                    ? new MergeClause.UpdateAllByName()
                    : new MergeClause.UpdateSet(set(context.assignments()));
        }
        return context.ALL() != null
                ? new MergeClause.InsertAllByName()
                : new MergeClause.InsertValues(
                        Terminals.columnNames(context.columnNames()),
                        DepthCounter.each(context.expressions().expression(), queries::valueOrDefault));
    }

    private List<SetItem> set(AssignmentsContext context) {
        return DepthCounter.each(
                context.assignment(),
                item -> new SetItem(Terminals.name(item.name()), queries.valueOrDefault(item.expression())));
    }

    private List<Relation> relations(@Nullable RelationsContext context) {
        return context == null ? List.of() : DepthCounter.each(context.relation(), queries::relation);
    }

    private @Nullable Expression optional(@Nullable ExpressionContext context) {
        return context == null ? null : queries.expression(context);
    }

    private static Relation.@Nullable Alias alias(@Nullable AliasContext context) {
        return context == null
                ? null
                : new Relation.Alias(Terminals.identifier(context.getStop()), List.of(), Terminals.position(context));
    }
}
