package dev.penstock.service.pipes;

import dev.penstock.copy.binding.Names;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;

/** A pipe whose statement does not compile, as when its table has been dropped. */
public record BrokenPipe(Pipe definition, PipeState state, String reason) {
    static BrokenPipe of(Pipe pipe, SqlException failure, Definitions definitions) {
        return new BrokenPipe(pipe, stateOf(pipe, definitions), String.valueOf(failure.getMessage()));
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
