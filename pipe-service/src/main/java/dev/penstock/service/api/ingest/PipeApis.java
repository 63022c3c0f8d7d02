package dev.penstock.service.api.ingest;

import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.pipes.PipeService;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.tables.TableStore;
import java.util.List;
import java.util.Optional;

/** Finds the pipe that a URL of Snowpipe's REST API names. */
public record PipeApis(TableStore store, PipeRegistry registry, PipeService service) {
    /** Looks up a three-part name: first exactly, as Snowflake does, and then by SQL's rules for case and quotes. */
    public Optional<PipeApi> of(String name) {
        CompiledPipes pipes = registry.refresh();
        return candidates(name).stream()
                .flatMap(candidate -> pipes.find(candidate).stream())
                .findFirst()
                .map(pipe -> new PipeApi(store, service, pipe));
    }

    private static List<QualifiedName> candidates(String name) {
        QualifiedName exact = QualifiedName.of(name.split("\\.", -1));
        try {
            return List.of(exact, new QualifiedName(SqlParser.parseName(name).parts()));
        } catch (SqlException notAName) {
            return List.of(exact);
        }
    }
}
