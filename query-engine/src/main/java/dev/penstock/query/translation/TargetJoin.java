package dev.penstock.query.translation;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.query.codegen.DuckDbSql;
import dev.penstock.query.codegen.SqlWriter;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.RowSource;
import dev.penstock.query.scan.Scan;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.transactions.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a DELETE, UPDATE or MERGE works on: its target table, joined to its source if it has one.
 *
 * <p>A source of one relation is first computed into a temporary table. That makes it cheap to look at its keys, by
 * which the target's scan skips the segments that can hold no match.
 */
final class TargetJoin {
    final Scan scan;
    final From target;
    final From source;
    final SelectSteps steps;
    /** Binds expressions over both sides. */
    final Binder binder;
    /** Binds expressions over the source alone. */
    final Binder sourceBinder;

    private final Translation translation;
    private final Scope scope;
    private final @Nullable String temporaryTable;
    private final String sourceOrder;
    private final List<Term> sourceConditions = new ArrayList<>();
    private final List<Term> used = new ArrayList<>();

    /** With {@code keepsUnmatched}, a source row that matches no target row appears once, with NULLs for the target. */
    TargetJoin(Translation translation, RowMatch match, boolean keepsUnmatched) {
        this.translation = translation;
        QueryTranslator queries = new QueryTranslator(translation);
        ConflictException.require(
                new TableSource.Current(match.table())
                        .isDefinedIn(translation.environment().definitions()),
                "Table " + match.table().name() + " changed while the statement ran.");
        From stated = new FromTranslator(queries, Scope.empty()).from(match.sources());
        // A condition of an outer join says nothing about which source rows are needed.
        this.source = keepsUnmatched ? withoutOrigins(stated) : stated;
        this.scan = translation.scan(
                new TableSource.Current(match.table()),
                List.of(RowSource.FILE_NAME, RowSource.SEGMENT_ID, RowSource.SEGMENT_ROW));
        this.target = From.ofTable(scan, match.alias(), translation);
        this.temporaryTable = match.sources().size() == 1 ? translation.uniqueName("source") : null;
        this.sourceOrder = translation.uniqueName("order");
        From both = new From("", concat(target.fields(), source.fields()), concat(target.members(), source.members()));
        this.scope = Scope.empty().inner(both);
        this.binder = QueryResolver.binder(queries, scope);
        this.sourceBinder = QueryResolver.binder(queries, Scope.empty().inner(source));

        List<Term> conditions = new ArrayList<>(
                QueryResolver.refuseAggregates(match.keyword(), QueryResolver.conjuncts(match.condition(), binder)));
        if (temporaryTable != null && !keepsUnmatched) {
            conditions.stream().filter(this::isOfSourceAlone).forEach(sourceConditions::add);
            conditions.removeAll(sourceConditions);
        }
        used.addAll(conditions);
        String sources = temporaryTable != null ? temporaryTable : source.sql();
        String sql = match.sources().isEmpty()
                ? target.sql()
                : keepsUnmatched
                        ? sources + " LEFT JOIN " + target.sql() + " ON "
                                + translation.writer().write(" AND ", conditions)
                        : sources + " CROSS JOIN " + target.sql();
        this.steps = new SelectSteps(new From(sql, both.fields(), both.members()), translation);
        steps.filter(keepsUnmatched ? List.of() : conditions);
        restrictScans(match.condition());
    }

    /** The columns of the target that the condition reads, which tell a user which row is meant. */
    List<TableColumn> keyColumns() {
        List<Term> inputs = Terms.outermost(used, Term.Input.class::isInstance);
        List<TableColumn> columns = scan.table().columns();
        return IntStream.range(0, columns.size())
                .filter(index -> inputs.contains(target.fields().get(index).term()))
                .mapToObj(columns::get)
                .toList();
    }

    /** Makes terms that were bound by either binder ready for {@link SelectSteps#writer}. */
    void prepare(List<Term> terms) {
        used.addAll(terms);
        steps.prepare(terms);
    }

    String sql(RowSource column) {
        return steps.writer().write(target.fields().get(scan.indexOf(column)).term());
    }

    /** The SQL of a value that rises with the source's rows, or of a constant if their order is not kept. */
    String sourceOrderSql() {
        return temporaryTable == null ? "NULL::BIGINT" : sourceOrder;
    }

    Plan finish(String sql, List<ResultColumn> columns) {
        Plan.Preparation preparation = null;
        if (temporaryTable != null) {
            SqlWriter writer = translation.writer();
            List<String> items = new ArrayList<>(List.of("row_number() OVER () AS " + sourceOrder));
            Terms.outermost(used, Term.Input.class::isInstance).stream()
                    .filter(source::hasColumn)
                    .forEach(column -> items.add(writer.write(column)));
            preparation = new Plan.Preparation(
                    "CREATE TEMPORARY TABLE " + temporaryTable + " AS SELECT " + DuckDbSql.join(", ", items) + " FROM "
                            + source.sql()
                            + (sourceConditions.isEmpty() ? "" : " WHERE " + writer.write(" AND ", sourceConditions)),
                    scan);
        }
        return translation.finish(sql, columns, null).after(preparation);
    }

    private void restrictScans(@Nullable Expression condition) {
        if (condition != null) {
            Pushdown pushdown = new Pushdown(scope, binder, translation);
            pushdown.restrictBy(condition);
            if (temporaryTable != null) {
                pushdown.restrictToKeys(condition, scan, temporaryTable, this::isOfSourceAlone);
            }
        }
    }

    private boolean isOfSourceAlone(Term term) {
        return !Terms.anyMatch(
                List.of(term),
                node -> node.isVolatile()
                        || node instanceof Term.Subquery
                        || (node instanceof Term.Input && !source.hasColumn(node)));
    }

    private static From withoutOrigins(From from) {
        UnaryOperator<List<Field>> stripped = fields -> fields.stream()
                .map(field -> new Field(field.name(), field.term(), null, field.hidden()))
                .toList();
        return new From(
                from.sql(),
                stripped.apply(from.fields()),
                from.members().stream()
                        .map(member -> new From.Member(member.name(), stripped.apply(member.fields())))
                        .toList());
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
