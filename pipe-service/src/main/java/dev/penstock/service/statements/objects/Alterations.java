package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Options;
import dev.penstock.service.pipes.alerts.Destinations;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Carries out ALTER, TRUNCATE and DROP on a draft of the definitions. */
record Alterations(Engine engine, Draft draft, Session session, List<String> notices) {
    /** Says what was done; empty if the statement is of another kind. */
    Optional<String> apply(Statement statement) {
        String message = null;
        if (statement instanceof Statement.Drop drop) {
            message = drop(drop);
        } else if (statement instanceof Statement.Truncate truncate) {
            message = alter(
                    Table.class, truncate.table(), truncate.ifExists(), table -> table.withGeneration(draft.newId()));
        } else if (statement instanceof Statement.AddColumns add) {
            message = alter(Table.class, add.table(), add.ifExists(), table -> shapes().withAdded(table, add));
        } else if (statement instanceof Statement.AlterTableSet set) {
            message = alter(
                    Table.class, set.table(), set.ifExists(), table -> shapes().withOptions(table, set.options()));
        } else if (statement instanceof Statement.AlterStageSet set) {
            message = alter(Stage.class, set.name(), set.ifExists(), stage -> alterStage(stage, set.options()));
        } else if (statement instanceof Statement.AlterIntegrationSet set) {
            message = Kinds.of(set.kind(), set.name(), draft) == Integration.class
                    ? alter(Integration.class, set.name(), set.ifExists(), old -> alterIntegration(old, set.options()))
                    : alter(
                            NotificationIntegration.class,
                            set.name(),
                            set.ifExists(),
                            old -> new Destinations(engine.secrets()).alter(old, set.options()));
        } else if (statement instanceof Statement.AlterPipe alter) {
            message = alter(Pipe.class, alter.name(), alter.ifExists(), pipe -> alterPipe(pipe, alter));
        }
        return Optional.ofNullable(message);
    }

    private TableShapes shapes() {
        return new TableShapes(DefinitionContext.of(engine), draft::newId, notices);
    }

    private <T extends Definition> String alter(Class<T> kind, Name name, boolean ifExists, UnaryOperator<T> change) {
        find(kind, name, ifExists).map(change).ifPresent(draft::put);
        return ObjectStatements.DONE;
    }

    private Stage alterStage(Stage stage, List<Option> stated) {
        Options options = new Options(stated, "a stage");
        String format = Definer.stageFormat(options, DefinitionContext.of(engine), draft, session.namespace(), notices)
                .orElse(stage.fileFormat());
        Stage altered = engine.stages()
                .alter(stage, options, format, options.text("COMMENT").orElse(stage.comment()), draft);
        options.finish();
        return altered;
    }

    private Pipe alterPipe(Pipe pipe, Statement.AlterPipe alter) {
        Options options = new Options(alter.set(), "ALTER PIPE");
        options.refuse(
                "cannot be altered. Use CREATE OR REPLACE PIPE, which keeps the pipe's queue and history.",
                "AUTO_INGEST",
                "BACKFILL");
        options.name("ERROR_INTEGRATION")
                .ifPresent(name -> Names.resolve(NotificationIntegration.class, name, session.namespace(), draft));
        Pipe altered = PipeSettings.of(pipe, alter.unset())
                .with(options)
                .toPipe(pipe.name(), pipe.copy(), pipe.namespace(), pipe.configured());
        options.finish();
        if (pipe.configured() && !altered.withPaused(pipe.paused()).equals(pipe)) {
            notices.add("The config declares pipe " + pipe.name()
                    + ", so this lasts only until the config is next applied.");
        }
        return altered;
    }

    private static Integration alterIntegration(Integration integration, List<Option> stated) {
        Options options = new Options(stated, "a storage integration");
        Integration altered = Stages.alterIntegration(integration, options);
        options.finish();
        return altered;
    }

    private String drop(Statement.Drop drop) {
        Definition dropped = find(Kinds.of(drop.kind(), drop.name(), draft), drop.name(), drop.ifExists())
                .orElse(null);
        if (dropped == null) {
            return "Drop statement executed successfully (" + drop.name().last() + " already dropped).";
        }
        draft.remove(dropped);
        for (Draft.Change change : draft.changes()) {
            Definition lost = change.subject();
            if (drop.restrict() && !lost.equals(dropped) && !(lost instanceof Schema)) {
                throw SqlException.invalid(
                        dropped.name() + " still holds " + lost.name() + ". Leave RESTRICT out to drop that too.",
                        drop.name().position());
            }
            if (lost instanceof Pipe pipe && pipe.configured()) {
                notices.add(
                        "The config declares pipe " + pipe.name() + ", so it returns when the config is next applied.");
            }
        }
        keepSessionsUsable();
        return dropped.name().last() + " successfully dropped.";
    }

    private void keepSessionsUsable() {
        QualifiedName start = Namespace.DEFAULT.schemaName();
        for (Definition needed : Definitions.initial().all(Definition.class)) {
            if (draft.find(needed.getClass(), needed.name()).isEmpty()) {
                draft.put(needed);
                if (needed instanceof Schema) {
                    notices.add(start + " is there again, empty, since sessions and the config start in it.");
                }
            }
        }
        QualifiedName current = session.namespace().schemaName();
        if (draft.find(Schema.class, current).isEmpty()) {
            QualifiedName sibling = current.parent().child(Namespace.PUBLIC);
            session.use(draft.find(Schema.class, sibling).isPresent() ? sibling : start);
            notices.add("The current schema is now " + session.namespace().schemaName() + ".");
        }
    }

    private <T extends Definition> Optional<T> find(Class<T> kind, Name name, boolean ifExists) {
        return ifExists
                ? draft.find(kind, Names.qualify(kind, name, session.namespace()))
                : Optional.of(Names.resolve(kind, name, session.namespace(), draft));
    }
}
