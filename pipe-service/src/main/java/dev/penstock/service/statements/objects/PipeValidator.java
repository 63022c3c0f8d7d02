package dev.penstock.service.statements.objects;

import dev.penstock.copy.plan.CopyCompiler;
import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.expressions.names.Options;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Validates a new pipe by compiling its COPY, and gives notices about what is legal but may be a mistake. */
final class PipeValidator {
    private record Route(QualifiedName table, String location) {}

    private final CopyCompiler compiler;
    private final Definitions definitions;
    /** Cached, because a config may declare a thousand pipes, and each is compared with all the others. */
    private final Map<Pipe, Optional<Route>> routes = new HashMap<>();

    PipeValidator(CopyCompiler compiler, Definitions definitions) {
        this.compiler = compiler;
        this.definitions = definitions;
    }

    List<String> check(Pipe pipe, Statement.Copy copy) {
        new Options(copy.options(), "a pipe")
                .refuse("cannot stand in a pipe, whose text anyone can read. Create a stage with them.", "CREDENTIALS");
        CopyPlan plan = compiler.compile(pipe, copy);
        List<String> notices = new ArrayList<>(plan.format().notices());
        if (!pipe.autoIngest()) {
            notices.add("Pipe " + pipe.name() + " will load nothing by itself. Add AUTO_INGEST = TRUE.");
        }
        Route route = routeOf(plan);
        definitions.all(Pipe.class).stream()
                .filter(other -> !other.name().equals(pipe.name()))
                .filter(other -> routes.computeIfAbsent(other, this::routeOf)
                        .filter(otherRoute -> overlap(route, otherRoute))
                        .isPresent())
                .findFirst()
                .ifPresent(other -> notices.add("Pipe " + pipe.name() + " shares its table and location with "
                        + other.name() + ". A file that both take loads once."));
        return notices;
    }

    private Optional<Route> routeOf(Pipe pipe) {
        try {
            return Optional.of(routeOf(compiler.compile(pipe, (Statement.Copy) SqlParser.parse(pipe.copy()))));
        } catch (SqlException broken) {
            return Optional.empty();
        }
    }

    private static Route routeOf(CopyPlan plan) {
        return new Route(plan.table().name(), plan.files().location().toString());
    }

    private static boolean overlap(Route one, Route other) {
        return one.table().equals(other.table())
                && (one.location().startsWith(other.location())
                        || other.location().startsWith(one.location()));
    }
}
