package dev.penstock.service.statements.objects;

import static dev.penstock.copy.plan.InheritedOptions.TABLE_COPY_OPTIONS;
import static dev.penstock.copy.plan.InheritedOptions.TABLE_FORMAT;

import dev.penstock.copy.plan.FormatOptions;
import dev.penstock.copy.plan.InheritedOptions;
import dev.penstock.expressions.names.Options;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the options of a stage or table that say how files load where a COPY does not. */
record LoadDefaults(DefinitionContext context, Definitions definitions, Namespace session, List<String> notices) {
    /** Checks a stage's FILE_FORMAT, and returns it in the form that the catalog stores. */
    Optional<String> stageFormat(QualifiedName stage, Options options) {
        return fileFormat(stage, options, "FILE_FORMAT").map(SqlText::options);
    }

    /** Applies COPY_OPTIONS and DIRECTORY to a stage. One that is not stated keeps its value. */
    Stage applyTo(Stage stage, Options options) {
        boolean directory =
                options.nested("DIRECTORY").map(this::directoryEnabled).orElse(stage.directory());
        return stage.withLoading(
                copyOptions(options, "COPY_OPTIONS").map(SqlText::options).orElse(stage.copyOptions()), directory);
    }

    /** Applies STAGE_FILE_FORMAT and STAGE_COPY_OPTIONS to a table. One that is not stated keeps its value. */
    Table applyTo(Table table, Options options) {
        Options old = new Options(SqlParser.parseOptions(table.stageOptions()), "a table");
        return table.withStageOptions(SqlText.options(Stream.concat(
                        nested(TABLE_FORMAT, fileFormat(table.name(), options, TABLE_FORMAT), old),
                        nested(TABLE_COPY_OPTIONS, copyOptions(options, TABLE_COPY_OPTIONS), old))
                .toList()));
    }

    private static Stream<Option> nested(String name, Optional<List<Option>> stated, Options old) {
        return stated
                .or(() -> old.nested(name))
                .filter(inner -> !inner.isEmpty())
                .map(inner -> new Option(
                        name, new OptionValue.Nested(inner), inner.get(0).position()))
                .stream();
    }

    private Optional<List<Option>> fileFormat(QualifiedName owner, Options options, String clause) {
        return options.find(clause).map(stated -> {
            List<Option> format = FormatOptions.inside(stated, owner.temporary() ? session : session.permanent());
            notices.addAll(FormatOptions.resolve(format, definitions, context.reading())
                    .notices());
            return format;
        });
    }

    private static Optional<List<Option>> copyOptions(Options options, String clause) {
        Optional<List<Option>> stated = options.nested(clause);
        stated.ifPresent(inner -> InheritedOptions.check(inner, clause));
        return stated;
    }

    private boolean directoryEnabled(List<Option> stated) {
        Options directory = new Options(stated, "DIRECTORY");
        boolean enabled = directory.flag("ENABLE").orElse(false);
        Stream.of("AUTO_REFRESH", "REFRESH_ON_CREATE", "NOTIFICATION_INTEGRATION")
                .filter(name -> directory.text(name).isPresent() && enabled)
                .forEach(name -> notices.add(
                        name + " has no effect: DIRECTORY lists the stage's files each time that it is read."));
        directory.finish();
        return enabled;
    }
}
