package dev.penstock.service.pipes;

import dev.penstock.copy.plan.FileSelection;
import dev.penstock.expressions.names.Names;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.queue.PipeScopes;
import java.util.List;

/**
 * A pipe whose statement does not compile, as when its table has been dropped.
 *
 * @param covered the files that it has been known to cover, whose events are queued until it compiles again
 */
public record BrokenPipe(Pipe definition, PipeState state, String reason, List<FileSelection> covered) {
    static BrokenPipe of(Pipe pipe, SqlException failure, Definitions definitions, List<PipeScopes.Scope> scopes) {
        return new BrokenPipe(
                pipe,
                stateOf(pipe, definitions),
                String.valueOf(failure.getMessage()),
                pipe.autoIngest() ? scopes.stream().map(Sweep::selectionOf).toList() : List.of());
    }

    private static PipeState stateOf(Pipe pipe, Definitions definitions) {
        try {
            Statement.Copy copy = (Statement.Copy) SqlParser.parse(pipe.copy());
            if (definitions
                    .find(Table.class, Names.qualify(Table.class, copy.table(), pipe.namespace()))
                    .isEmpty()) {
                return PipeState.STOPPED_MISSING_TABLE;
            }
            boolean stageIsGone = copy.source() instanceof StagePath.Named named
                    && definitions
                            .find(Stage.class, Names.qualify(Stage.class, named.stage(), pipe.namespace()))
                            .isEmpty();
            return stageIsGone ? PipeState.STOPPED_STAGE_DROPPED : PipeState.STALLED_COMPILATION_ERROR;
        } catch (SqlException e) {
            return PipeState.STALLED_COMPILATION_ERROR;
        }
    }
}
