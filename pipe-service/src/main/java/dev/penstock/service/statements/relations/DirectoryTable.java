package dev.penstock.service.statements.relations;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.external.TableFunctionArgument;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;

/** DIRECTORY(@stage): the stage's files, listed when the query reads them. */
record DirectoryTable(Definitions definitions, StageAccess stages, Namespace namespace) {
    ExternalTable of(List<TableFunctionArgument> stated) {
        FunctionArguments arguments = new FunctionArguments("DIRECTORY", stated, ZoneOffset.UTC, "STAGE");
        StagePath path =
                SqlParser.parseStagePath(arguments.text("STAGE").orElseThrow(() -> arguments.missing("STAGE")));
        OpenStage stage = OpenStage.at(path, new Options(List.of(), "DIRECTORY"), namespace, stages, definitions);
        if (!stage.stage().directory()) {
            throw SqlException.invalid(
                    "DIRECTORY needs a named stage that has it enabled. Run ALTER STAGE ... SET DIRECTORY = (ENABLE = TRUE), or use LIST.");
        }
        int root = Location.parse(stage.stage().url()).key().length();
        return ResultRelation.of(
                new ResultTable<ObjectInfo>()
                        .text(
                                "RELATIVE_PATH",
                                file -> file.key().substring(root).replaceFirst("^/", ""))
                        .number("SIZE", ObjectInfo::size)
                        .timestamp("LAST_MODIFIED", ObjectInfo::modified)
                        .text("MD5", file -> null)
                        .text("ETAG", ObjectInfo::etag)
                        .text("FILE_URL", file -> stage.nameOf(file.key())),
                () -> list(stage).iterator());
    }

    private static List<ObjectInfo> list(OpenStage stage) {
        try {
            return stage.list(FilePattern.ANY);
        } catch (IOException e) {
            throw OpenStage.failure(String.valueOf(e.getMessage()));
        }
    }
}
