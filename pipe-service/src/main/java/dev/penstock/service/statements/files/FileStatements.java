package dev.penstock.service.statements.files;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Executes LIST and REMOVE on a stage. */
public record FileStatements(DefinitionStore definitions, StageAccess stages, Namespace namespace) {
    private static final int PARALLEL_DELETES = 8;
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, d MMM yyyy HH:mm:ss 'GMT'", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);

    /** The error for a PUT or GET that reaches the daemon as a statement. */
    public static SqlException transferNotPossible() {
        return SqlException.invalid("PUT and GET name files on your own machine, which the daemon cannot reach. Run"
                + " them with penstock sql, or use /api/v2/stage-files/content.");
    }

    public Result list(Statement.ListFiles list) {
        Options options = new Options(list.options(), "LIST");
        OpenStage stage = OpenStage.at(list.location(), options, namespace, stages, definitions.current());
        try {
            return list(stage, stage.list(finishWithPattern(options)));
        } catch (IOException e) {
            throw OpenStage.failure(String.valueOf(e.getMessage()));
        }
    }

    public Result remove(Statement.RemoveFiles remove) {
        Options options = new Options(remove.options(), "REMOVE");
        OpenStage stage = OpenStage.at(remove.location(), options, namespace, stages, definitions.current());
        if (!stage.stage().internal()) {
            stages.user().require(Role.ADMIN, "REMOVE from an external stage");
        }
        try {
            return remove(stage, stage.list(finishWithPattern(options)));
        } catch (IOException e) {
            throw OpenStage.failure(String.valueOf(e.getMessage()));
        }
    }

    private static FilePattern finishWithPattern(Options options) {
        FilePattern pattern = options.parsed("PATTERN", FilePattern::of).orElse(FilePattern.ANY);
        options.finish();
        return pattern;
    }

    private static Result list(OpenStage stage, List<ObjectInfo> files) {
        return Result.of(new ResultTable<ObjectInfo>()
                .text("name", file -> stage.nameOf(file.key()))
                .number("size", ObjectInfo::size)
                .text("md5", ObjectInfo::etag)
                .text("last_modified", file -> HTTP_DATE.format(file.modified()))
                .of(files));
    }

    private static Result remove(OpenStage stage, List<ObjectInfo> files) throws IOException {
        List<String> removed = ParallelFiles.inParallel(files, PARALLEL_DELETES, file -> {
            stage.store().delete(file.key());
            return stage.nameOf(file.key());
        });
        return Result.of(new ResultTable<String>()
                .text("name", name -> name)
                .text("result", name -> "removed")
                .of(removed));
    }
}
