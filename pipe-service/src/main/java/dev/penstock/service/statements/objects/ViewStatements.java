package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Options;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.translation.DryTranslation;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.SyntaxTrees;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.TemporaryNames;
import dev.penstock.store.definitions.View;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Executes CREATE VIEW and ALTER VIEW on a draft of the definitions. Each method returns the status message. */
public final class ViewStatements {
    private ViewStatements() {}

    /**
     * The columns of a view's query, if they can be learnt only by running it, as when it reads a stage. Call this before
     * the edit, which holds up every other change of definitions.
     */
    public static @Nullable List<ResultColumn> columnsFromData(
            Statement.CreateView create,
            Definitions definitions,
            Namespace session,
            ZoneId zone,
            BiFunction<Query, Namespace, ResultBatches> queries) {
        checkText(create);
        Namespace namespace = namespaceOf(create, session);
        if (DryTranslation.columns(create.query(), definitions, namespace, zone).isPresent()) {
            return null;
        }
        try (ResultBatches none = queries.apply(new Query(List.of(), create.query(), List.of(), 0L, 0), namespace)) {
            return none.columns();
        }
    }

    public static String create(
            DraftEditor editor, Statement.CreateView create, @Nullable List<ResultColumn> columnsFromData) {
        checkText(create);
        if (create.persistence() == Persistence.TRANSIENT) {
            throw SqlException.invalid(
                    "A view cannot be TRANSIENT.", create.name().position());
        }
        QualifiedName name = editor.newName(View.class, create);
        Options options = new Options(create.options(), "a view");
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        List<ResultColumn> results = columnsFromData != null
                ? columnsFromData
                : DryTranslation.columns(
                                create.query(),
                                editor.draft(),
                                namespaceOf(create, editor.namespace()),
                                editor.context().reading().timeZone())
                        .orElseThrow(() -> SqlException.invalid(
                                "setup cannot create a view that reads a stage, a table function, INFORMATION_SCHEMA or the past, or that uses PIVOT with ANY. Run this with penstock sql.",
                                create.name().position()));
        View view = new View(name, create.queryText(), columns(create, results), create.secure(), comment);
        String message = editor.create(create.mode(), create.name(), view, existing -> view);
        refuseCycle(editor, name, create.name().position());
        return message;
    }

    public static String alter(DraftEditor editor, Statement.AlterView alter) {
        editor.find(View.class, alter.name(), alter.ifExists()).ifPresent(view -> {
            Options options = new Options(alter.options(), "a view");
            editor.draft()
                    .put(new View(
                            view.name(),
                            view.query(),
                            view.columns(),
                            options.flag("SECURE").orElse(view.secure()),
                            options.text("COMMENT").orElse(view.comment())));
            options.finish();
        });
        return Result.DONE;
    }

    /** The views that a view's query names. */
    public static List<View> viewsReadBy(View view, Definitions definitions, Namespace session) {
        Query query = SqlParser.parseQuery(view.query());
        Set<List<String>> withEntries = SyntaxTrees.all(Query.NamedQuery.class, query).stream()
                .map(entry -> List.of(entry.name()))
                .collect(Collectors.toSet());
        return SyntaxTrees.all(Relation.Table.class, query).stream()
                .filter(table -> !withEntries.contains(table.name().parts()))
                .flatMap(table ->
                        definitions
                                .find(View.class, Names.qualify(View.class, table.name(), session.inside(view.name())))
                                .stream())
                .distinct()
                .toList();
    }

    /** Refuses a view that reads itself, directly or through others. */
    static void refuseCycle(DraftEditor editor, QualifiedName name, Position position) {
        String session = editor.namespace().temporaries().session();
        Namespace namespace = session == null
                ? editor.namespace()
                : editor.namespace().with(TemporaryNames.of(session, editor.draft()));
        Set<QualifiedName> reached = new HashSet<>();
        Deque<View> pending =
                new ArrayDeque<>(editor.draft().find(View.class, name).stream().toList());
        while (!pending.isEmpty()) {
            View reader = pending.pop();
            for (View read : viewsReadBy(reader, editor.draft(), namespace)) {
                if (read.name().equals(name)) {
                    throw SqlException.invalid(
                            "View " + name + " would read itself"
                                    + (reader.equals(read) ? "" : ", through " + reader.name())
                                    + ". Give it another name, or use WITH RECURSIVE.",
                            position);
                }
                if (reached.add(read.name())) {
                    pending.push(read);
                }
            }
        }
    }

    private static Namespace namespaceOf(Statement.CreateView create, Namespace session) {
        QualifiedName name = Names.complete(View.class, create.name(), session);
        Namespace own = new Namespace(name.parts().get(0), name.parts().get(1), session.temporaries());
        return create.persistence() == Persistence.TEMPORARY ? own : own.permanent();
    }

    private static void checkText(Statement.CreateView create) {
        for (Relation.Stage stage : SyntaxTrees.all(Relation.Stage.class, create.query())) {
            new Options(stage.options(), "a view")
                    .refuse(
                            "cannot stand in a view, whose text is stored and shown. Create a stage with them.",
                            "CREDENTIALS");
        }
    }

    private static List<View.Column> columns(Statement.CreateView create, List<ResultColumn> results) {
        List<Statement.CreateView.Column> listed = create.columns().isEmpty()
                ? results.stream()
                        .map(result -> new Statement.CreateView.Column(result.name(), ""))
                        .toList()
                : create.columns();
        if (listed.size() != results.size()) {
            throw SqlException.invalid(
                    "The view lists " + HumanText.count(listed.size(), "column") + ", but its query gives "
                            + results.size() + ".",
                    create.name().position());
        }
        Set<String> names = new HashSet<>();
        List<View.Column> columns = new ArrayList<>();
        for (Statement.CreateView.Column column : listed) {
            if (!names.add(column.name())) {
                throw SqlException.invalid(
                        "Two columns are called " + column.name() + ". Give one another name.",
                        create.name().position());
            }
            ResultColumn result = results.get(columns.size());
            columns.add(new View.Column(column.name(), result.name(), result.type(), column.comment()));
        }
        return List.copyOf(columns);
    }
}
