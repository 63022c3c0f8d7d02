package dev.penstock.service.statements.objects;

import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.FormatOptions;
import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Options;
import dev.penstock.service.pipes.alerts.Destinations;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.FileFormat;
import dev.penstock.store.definitions.Integration;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.NotificationIntegration;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out CREATE and USE on a draft of the definitions, for a user's statement and for the config alike. */
public final class Definer {
    /** What a CREATE means when its object exists. */
    public enum Intent {
        /** An order: it fails, replaces or does nothing, as its words say. */
        COMMAND,
        /** A statement of what should exist: the object is brought into line, and never loses data. */
        DECLARATION
    }

    private final DefinitionContext context;
    private final Draft draft;
    private final Session session;
    private final Intent intent;
    private final List<String> notices = new ArrayList<>();
    private final Set<Definition> declared = new HashSet<>();
    private final PipeChecks pipeChecks;
    private final TableShapes shapes;

    public Definer(DefinitionContext context, Draft draft, Session session, Intent intent) {
        this.context = context;
        this.draft = draft;
        this.session = session;
        this.intent = intent;
        this.shapes = new TableShapes(context, draft::newId, notices);
        this.pipeChecks = new PipeChecks(new CopyCompiler(draft, context.stages(), context.reading()), draft);
    }

    public List<String> notices() {
        return notices;
    }

    /** Removes the config's pipes that it no longer declares. Their queues and history stay. */
    public void removeUndeclaredPipes() {
        Set<QualifiedName> kept = declared.stream()
                .filter(Pipe.class::isInstance)
                .map(Definition::name)
                .collect(Collectors.toSet());
        draft.all(Pipe.class).stream()
                .filter(pipe -> pipe.configured() && !kept.contains(pipe.name()))
                .forEach(draft::remove);
    }

    /** Says what was done; empty if the statement is of another kind. */
    public Optional<String> apply(Statement statement) {
        String message = null;
        if (statement instanceof Statement.CreateDatabase create) {
            checkPersistence(create.persistence(), create.name());
            message = createContainer(Database.class, create.mode(), create.name(), create.options(), Database::new);
        } else if (statement instanceof Statement.CreateSchema create) {
            checkPersistence(create.persistence(), create.name());
            message = createContainer(Schema.class, create.mode(), create.name(), create.options(), Schema::new);
        } else if (statement instanceof Statement.CreateTable create) {
            message = createTable(create, name -> shapes.define(name, create, shapes.columns(create.columns())));
        } else if (statement instanceof Statement.CreateTableLike create) {
            Table source = Names.resolve(Table.class, create.source(), session.namespace(), draft);
            message = createTable(create, name -> shapes.like(name, create, source));
        } else if (statement instanceof Statement.CreateIntegration create) {
            message = createIntegration(create);
        } else if (statement instanceof Statement.CreateStage create) {
            message = createStage(create);
        } else if (statement instanceof Statement.CreateFileFormat create) {
            message = createFileFormat(create);
        } else if (statement instanceof Statement.CreatePipe create) {
            message = createPipe(create);
        } else if (statement instanceof Statement.Use use) {
            Class<? extends Definition> kind =
                    use.kind() == Statement.Use.Kind.DATABASE ? Database.class : Schema.class;
            session.use(
                    Names.resolve(kind, use.name(), session.namespace(), draft).name());
            message = ObjectStatements.DONE;
        } else if (statement instanceof Statement.WithoutEffect ignored) {
            if (ignored.what().equals("REVOKE")) {
                // Whoever saw it succeed would believe that the access had ended.
                throw SqlException.invalid(
                        "REVOKE is not supported. Lower the user's role in the config, or take the user out.");
            }
            notices.add(ignored.what()
                    + " has no effect: Penstock has no warehouses, and a user's role is set in the config.");
            message = ObjectStatements.DONE;
        }
        return Optional.ofNullable(message);
    }

    /** Creates a pipe. The statement is the parsed form of the text. */
    public String createPipe(CreateMode mode, Name name, Statement.Copy copy, String copyText, PipeSettings settings) {
        if (settings.errorIntegration() != null) {
            Names.resolve(NotificationIntegration.class, settings.errorIntegration(), session.namespace(), draft);
        }
        Pipe pipe =
                settings.toPipe(newName(Pipe.class, name), copyText, session.namespace(), intent == Intent.DECLARATION);
        notices.addAll(pipeChecks.check(pipe, copy));
        return create(mode, name, pipe, existing -> pipe.withPaused(((Pipe) existing).paused()));
    }

    private String createPipe(Statement.CreatePipe create) {
        Options options = new Options(create.options(), "CREATE PIPE");
        PipeSettings settings = PipeSettings.read(
                options,
                draft.find(Pipe.class, newName(Pipe.class, create.name()))
                        .filter(Pipe::paused)
                        .isPresent());
        Stream.of("AWS_SNS_TOPIC", "INTEGRATION")
                .filter(name -> options.find(name).isPresent())
                .forEach(name -> notices.add(name + " has no effect: events come from the listeners in the config."));
        options.finish();
        return createPipe(create.mode(), create.name(), create.copy(), create.copyText(), settings);
    }

    private String createContainer(
            Class<? extends Definition> kind,
            CreateMode mode,
            Name name,
            List<Option> stated,
            BiFunction<QualifiedName, String, Definition> make) {
        Options options = new Options(stated, "a " + Definition.kindName(kind));
        Definition container =
                make.apply(newName(kind, name), options.text("COMMENT").orElse(""));
        TableShapes.noteRetention(options, notices);
        options.finish();
        String message = create(mode, name, container, existing -> container);
        QualifiedName publicSchema = container.name().child(Namespace.PUBLIC);
        if (kind == Database.class && draft.find(Schema.class, publicSchema).isEmpty()) {
            draft.put(new Schema(publicSchema, ""));
        }
        session.use(container.name());
        return message;
    }

    /** Creates the table that the function makes, given its full name. */
    String createTable(Statement.TableCreation create, Function<QualifiedName, Table> make) {
        checkPersistence(create.persistence(), create.name());
        Table table = make.apply(newName(Table.class, create.name()));
        return create(
                create.mode(),
                create.name(),
                table,
                existing -> new DeclaredTable((Table) existing, table, create, shapes).keepingRows());
    }

    /** Checks a stage's FILE_FORMAT, and gives it as it is stored. */
    static Optional<String> stageFormat(
            Options options,
            DefinitionContext context,
            Definitions definitions,
            Namespace namespace,
            List<String> notices) {
        return options.find("FILE_FORMAT").map(stated -> {
            List<Option> format = FormatOptions.inside(stated, namespace);
            notices.addAll(FormatOptions.resolve(format, definitions, context.reading())
                    .notices());
            return SqlText.options(format);
        });
    }

    private void checkPersistence(Persistence persistence, Name name) {
        if (persistence == Persistence.TEMPORARY) {
            throw SqlException.invalid(
                    "TEMPORARY objects are not supported. Leave the word out, and DROP " + name + " afterwards.",
                    name.position());
        }
        if (persistence == Persistence.TRANSIENT) {
            notices.add("TRANSIENT has no effect: " + name + " is kept like any other object.");
        }
    }

    private String createIntegration(Statement.CreateIntegration create) {
        QualifiedName name = newName(Integration.class, create.name());
        boolean storage = create.kind() == ObjectKind.STORAGE_INTEGRATION;
        if (storage
                ? draft.find(NotificationIntegration.class, name).isPresent()
                : draft.find(Integration.class, name).isPresent()) {
            throw SqlException.invalid(
                    "An integration of the other kind is named " + name + ". Choose another name.",
                    create.name().position());
        }
        Definition integration = storage
                ? storageIntegration(name, create.options())
                : new Destinations(context.secrets()).define(name, create.options());
        return create(create.mode(), create.name(), integration, existing -> integration);
    }

    private Integration storageIntegration(QualifiedName name, List<Option> stated) {
        Options options = new Options(stated, "a storage integration");
        Integration integration = Stages.defineIntegration(name, options, draft);
        options.finish();
        return integration;
    }

    private String createStage(Statement.CreateStage create) {
        checkPersistence(create.persistence(), create.name());
        Options options = new Options(create.options(), "a stage");
        String format = stageFormat(options, context, draft, session.namespace(), notices)
                .orElse("");
        String comment = options.text("COMMENT").orElse("");
        Stage stage = context.stages().define(newName(Stage.class, create.name()), options, format, comment, draft);
        options.finish();
        return create(create.mode(), create.name(), stage, existing -> Stages.keepingFiles((Stage) existing, stage));
    }

    private String createFileFormat(Statement.CreateFileFormat create) {
        checkPersistence(create.persistence(), create.name());
        String comment =
                new Options(create.options(), "a file format").text("COMMENT").orElse("");
        List<Option> options = create.options().stream()
                .filter(option -> !option.name().equals("COMMENT"))
                .toList();
        notices.addAll(FormatOptions.of(options, context.reading()).notices());
        FileFormat format = new FileFormat(newName(FileFormat.class, create.name()), SqlText.options(options), comment);
        return create(create.mode(), create.name(), format, existing -> format);
    }

    private QualifiedName newName(Class<? extends Definition> kind, Name name) {
        QualifiedName qualified = Names.qualify(kind, name, session.namespace());
        Names.requireContainer(qualified, name.position(), draft);
        return qualified;
    }

    private String create(CreateMode mode, Name name, Definition wanted, UnaryOperator<Definition> bringIntoLine) {
        String title = wanted instanceof Stage ? "Stage area" : Names.title(wanted.getClass());
        Optional<? extends Definition> existing = draft.find(wanted.getClass(), wanted.name());
        Definition result = wanted;
        if (existing.isPresent() && mode == CreateMode.IF_NOT_EXISTS) {
            declared.add(existing.get());
            return wanted.name().last() + " already exists, statement succeeded.";
        }
        if (existing.isPresent() && intent == Intent.DECLARATION && !declared.contains(existing.get())) {
            result = bringIntoLine.apply(existing.get());
        } else if (existing.isPresent() && intent == Intent.COMMAND && mode == CreateMode.OR_REPLACE) {
            draft.remove(existing.get());
        } else if (existing.isPresent()) {
            String fault = intent == Intent.COMMAND
                    ? "already exists. Use CREATE OR REPLACE, or IF NOT EXISTS."
                    : "is declared twice.";
            throw new SqlException(
                    "002002",
                    "42710",
                    Names.title(wanted.getClass()) + " '" + wanted.name() + "' " + fault,
                    name.position());
        }
        draft.put(result);
        declared.add(result);
        return title + " " + wanted.name().last() + " successfully created.";
    }
}
