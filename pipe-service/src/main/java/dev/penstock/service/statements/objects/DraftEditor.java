package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.definitions.ConfigTables;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.definitions.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One edit of the definitions: the draft that DDL statements change, their session, and the notices that they give. */
public final class DraftEditor {
    /** What a CREATE does when its object exists. */
    public enum Mode {
        /** A user's statement: it fails, or follows its OR REPLACE or IF NOT EXISTS. */
        IMPERATIVE,
        /** The config's statement: the object is changed to match it, but never loses data. */
        DECLARATIVE
    }

    private final DefinitionContext context;
    private final Draft draft;
    private final Session session;
    private final Mode mode;
    private final List<String> notices = new ArrayList<>();
    private final Set<Definition> declared = new HashSet<>();
    private final PipeValidator pipeValidator;
    private final TableBuilder tables;
    private final List<ConfigTables.Declared> declaredTables = new ArrayList<>();
    private boolean refusesToBreakOthers;

    public DraftEditor(DefinitionContext context, Draft draft, Session session, Mode mode) {
        this.context = context;
        this.draft = draft;
        this.session = session;
        this.mode = mode;
        this.tables = new TableBuilder(context, draft::newId, notices, draft, session::namespace);
        StageAccess stagesOfPipes = new StageAccess(context.stages(), context.reading(), PipeRegistry.RUN_AS);
        this.pipeValidator = new PipeValidator(stagesOfPipes.compiler(draft), draft);
    }

    /** Runs a user's statement on a new draft and commits the draft. The edit returns the status message. */
    public static Result commit(
            DefinitionEditor definitions,
            DefinitionContext context,
            Session session,
            Function<DraftEditor, String> edit) {
        record Edited(Result result, Namespace namespace) {}
        Edited edited = definitions.change(draft -> {
            // A copy of the session, so that its current schema changes only if the commit succeeds.
            DraftEditor editor =
                    new DraftEditor(context, draft, new Session(session.user(), session.namespace()), Mode.IMPERATIVE);
            return new Edited(Result.status(editor.run(edit), editor.notices), editor.namespace());
        });
        session.use(edited.namespace().schemaName());
        return edited.result();
    }

    /** Runs an edit, and gives a notice for each object that it breaks. */
    public <T> T run(Function<DraftEditor, T> edit) {
        Definitions before = draft.edit();
        T result = edit.apply(this);
        List<String> broken = new Dependents(context, namespace(), before, draft).broken();
        if (refusesToBreakOthers && !broken.isEmpty()) {
            throw SqlException.invalid("This would break " + String.join(" It would also break ", broken)
                    + " Replace or drop " + (broken.size() == 1 ? "that" : "those") + " first.");
        }
        broken.forEach(object -> notices.add("This breaks " + object));
        return result;
    }

    /** Makes it an error, and not a notice, if this edit breaks another object. */
    void refuseToBreakOthers() {
        refusesToBreakOthers = true;
    }

    /** Records the tables that this config declares, in place of those of an earlier one. */
    public void recordDeclaredTables() {
        ConfigTables.put(draft, declaredTables);
    }

    public User user() {
        return session.user();
    }

    public List<String> notices() {
        return notices;
    }

    /** Removes the pipes and tasks that an earlier config declared and this one does not. Their queues and history stay. */
    public void removeUndeclared() {
        draft.all(Definition.class).stream()
                .filter(DraftEditor::isConfigured)
                .filter(object -> !declared.contains(object))
                .forEach(draft::remove);
    }

    /** Whether the object is a pipe or a task that the config owns. */
    static boolean isConfigured(Definition object) {
        return (object instanceof Pipe pipe && pipe.configured()) || (object instanceof Task task && task.configured());
    }

    DefinitionContext context() {
        return context;
    }

    Draft draft() {
        return draft;
    }

    Session session() {
        return session;
    }

    Namespace namespace() {
        return session.namespace();
    }

    Mode mode() {
        return mode;
    }

    TableBuilder tables() {
        return tables;
    }

    PipeValidator pipeValidator() {
        return pipeValidator;
    }

    /** Finds an existing object. A missing one is an error, unless the statement says IF EXISTS. */
    <T extends Definition> Optional<T> find(Class<T> kind, Name name, boolean ifExists) {
        return ifExists
                ? draft.find(kind, Names.qualify(kind, name, namespace()))
                : Optional.of(Names.resolve(kind, name, namespace(), draft));
    }

    /** The full name of a new object. Throws if its database or schema does not exist. */
    QualifiedName newName(Class<? extends Definition> kind, Name name) {
        QualifiedName qualified = Names.complete(kind, name, session.namespace());
        Names.requireContainer(qualified, name.position(), draft);
        return qualified;
    }

    /** The same, for a kind of object that may be temporary. */
    QualifiedName newName(Class<? extends Definition> kind, Statement.Creation create) {
        QualifiedName qualified = Names.ofNew(kind, create, namespace());
        Names.requireContainer(qualified, create.name().position(), draft);
        if (!qualified.temporary() && namespace().temporaries().hides(kind, qualified)) {
            notices.add("In this session, the name " + qualified + " means a temporary object, until that is dropped.");
        }
        return qualified;
    }

    /** Throws if an object of this kind, or of one that shares its names, has the name. */
    void requireFreeName(Class<? extends Definition> kind, QualifiedName name, Position position) {
        for (Class<? extends Definition> other : Definition.sharingNamesWith(kind)) {
            if (draft.find(other, name).isPresent()) {
                throw new SqlException(
                        "002002",
                        "42710",
                        Names.title(other) + " '" + name + "' already exists. Drop it, or choose another name.",
                        position);
            }
        }
    }

    LoadDefaults loadDefaults() {
        return new LoadDefaults(context, draft, namespace(), notices);
    }

    /**
     * Puts the object in the draft. In declarative mode, {@code reconcile} turns an existing object into the wanted
     * one.
     */
    String create(CreateMode createMode, Name name, Definition wanted, UnaryOperator<Definition> reconcile) {
        String title = wanted instanceof Stage ? "Stage area" : Names.title(wanted.getClass());
        Optional<? extends Definition> existing = draft.find(wanted.getClass(), wanted.name());
        Definition result = wanted;
        if (existing.isEmpty()) {
            requireFreeName(wanted.getClass(), wanted.name(), name.position());
        }
        if (mode == Mode.DECLARATIVE && wanted instanceof Table table) {
            declaredTables.add(new ConfigTables.Declared(
                    table.name(),
                    createMode == CreateMode.IF_NOT_EXISTS
                            ? List.of()
                            : table.columns().stream().map(TableColumn::name).toList()));
        }
        if (existing.isPresent() && createMode == CreateMode.IF_NOT_EXISTS) {
            declared.add(existing.get());
            return wanted.name().last() + " already exists, statement succeeded.";
        }
        if (existing.isPresent() && mode == Mode.DECLARATIVE && !declared.contains(existing.get())) {
            result = reconcile.apply(existing.get());
        } else if (existing.isPresent() && mode == Mode.IMPERATIVE && createMode == CreateMode.OR_REPLACE) {
            draft.remove(existing.get());
        } else if (existing.isPresent()) {
            String problem = mode == Mode.IMPERATIVE
                    ? "already exists. Use CREATE OR REPLACE, or IF NOT EXISTS."
                    : "is declared twice.";
            throw new SqlException(
                    "002002",
                    "42710",
                    Names.title(wanted.getClass()) + " '" + wanted.name() + "' " + problem,
                    name.position());
        }
        draft.put(result);
        declared.add(result);
        return title + " " + wanted.name().last() + " successfully created.";
    }
}
