package dev.penstock.service.statements.control;

import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.runtime.TimestampLiterals;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that an ALTER PIPE command applies to: those that meet all of its FILES, PREFIX and date options.
 *
 * @param named the locations in FILES
 * @param prefix the pipe's location with PREFIX after it
 * @param bare whether nothing was stated
 */
record FileChoice(
        @Nullable Set<String> named, Location prefix, Instant after, Instant before, boolean bare, boolean dryRun) {
    private static final int MAX_NAMED = 1_000_000;

    /** Past this many names, a listing takes fewer requests than asking for each. */
    private static final int MAX_ASKED_FOR = 100;

    static FileChoice read(Statement.PipeCommand order, PipePaths paths, ZoneId zone, Function<Query, Rows> queries) {
        Options options = new Options(order.options(), order.verb().name());
        Optional<List<String>> listed = options.texts("FILES");
        Optional<String> prefix = options.text("PREFIX");
        Optional<Instant> after = options.parsed("MODIFIED_AFTER", text -> TimestampLiterals.parse(text, zone));
        Optional<Instant> before = options.parsed("MODIFIED_BEFORE", text -> TimestampLiterals.parse(text, zone));
        boolean dryRun = options.flag("DRY_RUN").orElse(false);
        options.finish();
        Set<String> named = listed.isEmpty() ? null : new LinkedHashSet<>();
        if (named != null) {
            listed.get().forEach(name -> named.add(paths.locate(name).toString()));
            if (order.files() != null) {
                addAll(queries.apply(order.files()), paths, named);
            }
        }
        return new FileChoice(
                named,
                prefix.filter(text -> !text.isEmpty())
                        .map(paths::prefix)
                        .orElse(paths.pipe().location()),
                after.orElse(Instant.MIN),
                before.orElse(Instant.MAX),
                Stream.of(listed, prefix, after, before).allMatch(Optional::isEmpty),
                dryRun);
    }

    boolean asksForDates() {
        return !after.equals(Instant.MIN) || !before.equals(Instant.MAX);
    }

    /**
     * Whether a location is chosen by name. With no options every location is, even one that the pipe no longer covers.
     */
    boolean allows(String location) {
        return bare || (location.startsWith(prefix.toString()) && (named == null || named.contains(location)));
    }

    boolean allows(Instant modified) {
        return modified.isAfter(after) && modified.isBefore(before);
    }

    /** Visits the files in the stage whose names are meant and that the pipe takes. */
    void forEachPresent(ReadyPipe pipe, ObjectStore.Visitor visitor) throws IOException {
        Predicate<Location> meant = file -> pipe.takes(file) && allows(file.toString());
        if (named == null || named.size() > MAX_ASKED_FOR) {
            pipe.source()
                    .list(
                            pipe.plan().files().isInside(prefix)
                                    ? prefix.key()
                                    : pipe.location().key(),
                            object -> {
                                if (meant.test(pipe.source().locate(object.key()))) {
                                    visitor.visit(object);
                                }
                            });
            return;
        }
        for (Location file : named.stream().map(Location::parse).filter(meant).toList()) {
            Optional<ObjectInfo> present = pipe.lookUp(file);
            if (present.isPresent()) {
                visitor.visit(present.get());
            }
        }
    }

    private static void addAll(Rows names, PipePaths paths, Set<String> named) {
        try (names) {
            for (List<@Nullable Object> row = names.next(); row != null; row = names.next()) {
                if (row.get(0) instanceof String name
                        && named.add(paths.locate(name).toString())
                        && named.size() > MAX_NAMED) {
                    throw SqlException.invalid("FILES takes at most " + HumanText.count(MAX_NAMED, "name")
                            + ". Use several statements, or MODIFIED_BEFORE.");
                }
            }
        }
    }
}
