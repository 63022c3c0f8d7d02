package dev.penstock.service.statements.objects;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.expressions.names.SequenceNames;
import dev.penstock.query.translation.DryTranslation;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.definitions.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds what an edit of the definitions breaks: each pipe, view, stream or column default that worked before the edit,
 * and does not on its draft.
 */
final class Dependents {
    private final DefinitionContext context;
    private final Namespace session;
    private final Definitions before;
    private final Draft after;

    Dependents(DefinitionContext context, Namespace session, Definitions before, Draft after) {
        this.context = context;
        this.session = session;
        this.before = before;
        this.after = after;
    }

    /**
     * A sentence for each object that the edit breaks. It also brings the column types of the views that still work up
     * to date.
     */
    List<String> broken() {
        if (after.changes().stream().noneMatch(Dependents::mayBreakOthers)) {
            return List.of();
        }
        List<String> broken = new ArrayList<>();
        for (Definition object : after.all(Definition.class)) {
            if (session.sees(object.name())) {
                errorOf(object, after)
                        .filter(error -> before.find(object.getClass(), object.name())
                                .filter(old -> errorOf(old, before).isEmpty())
                                .isPresent())
                        .ifPresent(error -> broken.add(
                                Definition.kindName(object.getClass()) + " " + object.name() + ": " + error));
            }
        }
        return broken;
    }

    /** The plans of the pipes that load a table, by the pipes' names. */
    static Map<QualifiedName, CopyPlan> pipesLoading(Table table, DefinitionContext context, Definitions definitions) {
        Map<QualifiedName, CopyPlan> plans = new LinkedHashMap<>();
        for (Pipe pipe : definitions.all(Pipe.class)) {
            try {
                CopyPlan plan = compile(pipe, context, definitions);
                if (plan.table().id() == table.id()) {
                    plans.put(pipe.name(), plan);
                }
            } catch (SqlException stopped) {
                // A pipe that does not compile loads no table.
            }
        }
        return plans;
    }

    /** Leaves out TRUNCATE and the pausing of a pipe, which may be frequent. Nothing depends on a pipe. */
    private static boolean mayBreakOthers(Draft.Change change) {
        if (change.before() instanceof Table old && change.after() instanceof Table now) {
            return !now.equals(old.withGeneration(now.generation()));
        }
        return change.before() != null && !(change.before() instanceof Pipe || change.before() instanceof Task);
    }

    private Optional<String> errorOf(Definition object, Definitions definitions) {
        try {
            if (object instanceof Pipe pipe) {
                compile(pipe, context, definitions);
            } else if (object instanceof View view) {
                compile(view, definitions);
            } else if (object instanceof Table table) {
                table.columns().forEach(column -> SequenceNames.numbering(column, definitions));
            } else if (object instanceof Stream stream
                    && stream.table(definitions).isEmpty()) {
                return Optional.of("The table that it follows is gone.");
            }
            return Optional.empty();
        } catch (SqlException error) {
            return Optional.of(
                    String.valueOf(error.getMessage()).replace("View " + object.name() + " cannot be read. ", ""));
        }
    }

    private static CopyPlan compile(Pipe pipe, DefinitionContext context, Definitions definitions) {
        return new StageAccess(context.stages(), context.reading(), PipeRegistry.RUN_AS)
                .compiler(definitions)
                .compile(pipe, (Statement.Copy) SqlParser.parse(pipe.copy()));
    }

    private void compile(View view, Definitions definitions) {
        Query all =
                SqlParser.parseQuery("SELECT * FROM " + SqlText.name(view.name().parts()));
        DryTranslation.columns(
                        all,
                        definitions,
                        session.inside(view.name()),
                        context.reading().timeZone())
                .ifPresent(results -> {
                    if (definitions.equals(after)) {
                        after.put(view.withColumns(IntStream.range(0, results.size())
                                .mapToObj(index -> view.columns()
                                        .get(index)
                                        .withType(results.get(index).type()))
                                .toList()));
                    }
                });
    }
}
