package dev.penstock.service.statements.loads;

import dev.penstock.service.statements.session.LikeFilter;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LocationSearch;
import dev.penstock.store.tables.TableStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the filters of SHOW LOADS. The catalog narrows the history by stored location, and LIKE is then tested on the
 * name that is shown.
 */
final class LoadSearch {
    /** The most queued files of one pipe that a search examines. */
    private static final long MAX_QUEUED_FILES = 100_000;

    private static final Set<LoadStatus> WAITING = Set.of(LoadStatus.QUEUED, LoadStatus.LOADING);
    private static final int MAX_STORED_FORMS = 50;
    private static final Pattern PLAIN_TEXT = Pattern.compile("(?s)(?:[^%_\\\\]|\\\\.){1,200}");

    private final TableStore store;
    private final Set<LoadStatus> statuses;
    private final boolean onlyCurrent;
    private final @Nullable Long loadId;
    private final LocationSearch locations;
    private final Predicate<HistoryLine> matches;

    LoadSearch(TableStore store, Statement.ShowLoads show) {
        Definitions definitions = store.definitions().current();
        String like = show.like();
        Predicate<String> pattern = LikeFilter.of(like);
        this.store = store;
        this.statuses = show.statuses().stream().map(LoadSearch::status).collect(Collectors.toSet());
        this.onlyCurrent = show.onlyCurrent();
        this.loadId = show.loadId();
        this.locations = like == null ? LocationSearch.ANY : storedForms(longestText(like), definitions);
        this.matches =
                line -> (statuses.isEmpty() || statuses.contains(line.load().status()))
                        && pattern.test(FileNames.display(line.load().location(), definitions));
    }

    static boolean isNeededBy(Statement.ShowLoads show) {
        return show.like() != null || !show.statuses().isEmpty() || show.onlyCurrent() || show.loadId() != null;
    }

    /** Finds the matching files queued in the given pipes, and then those in the history, newest first. */
    List<HistoryLine> find(HistoryFilter scope, Map<QualifiedName, QualifiedName> tablesByPipe, long limit) {
        List<HistoryLine> lines = new ArrayList<>();
        // The queue is read first, so that a file that commits meanwhile is not missed.
        if (loadId == null && (statuses.isEmpty() || !Collections.disjoint(statuses, WAITING))) {
            tablesByPipe.forEach(
                    (pipe, table) -> store.waiting().search(pipe, table, locations, MAX_QUEUED_FILES).stream()
                            .filter(matches)
                            .limit(limit)
                            .forEach(lines::add));
            lines.sort(Comparator.comparing((HistoryLine line) -> line.load().arrived())
                    .reversed());
        }
        if (statuses.isEmpty() || !WAITING.containsAll(statuses)) {
            HistoryFilter filter = scope.matching(statuses, onlyCurrent, locations);
            store.history().stream(loadId == null ? filter : filter.ids(loadId, loadId))
                    .filter(matches)
                    .limit(Math.max(limit - lines.size(), 0))
                    .forEach(lines::add);
        }
        return lines;
    }

    /**
     * The forms that the text could take in a stored location. One in an internal stage has the stage's id in place of
     * its name, so text that overlaps the name needs a second form.
     */
    private static LocationSearch storedForms(String text, Definitions definitions) {
        List<String> ofStages = definitions.all(Stage.class).stream()
                .filter(Stage::internal)
                .flatMap(stage -> pathsAfterName(text, stage).map(path -> stage.url() + path))
                .toList();
        return text.isEmpty() || ofStages.size() > MAX_STORED_FORMS
                ? LocationSearch.ANY
                : new LocationSearch(
                        Stream.concat(Stream.of(text), ofStages.stream()).toList());
    }

    /**
     * For each way in which the text could start inside the stage's name, the rest of it, which must start the file's
     * path.
     */
    private static Stream<String> pathsAfterName(String text, Stage stage) {
        String name = stage.name().last().toLowerCase(Locale.ROOT) + "/";
        return IntStream.range(0, name.length() - 1)
                .map(start -> name.length() - start)
                .filter(left -> name.regionMatches(true, name.length() - left, text, 0, Math.min(left, text.length())))
                .mapToObj(left -> text.substring(Math.min(left, text.length())))
                .distinct();
    }

    /** The longest part of a pattern that has no wildcard. */
    private static String longestText(String like) {
        return PLAIN_TEXT
                .matcher(like)
                .results()
                .map(part -> part.group().replaceAll("(?s)\\\\(.)", "$1"))
                .max(Comparator.comparing(String::length))
                .orElse("");
    }

    private static LoadStatus status(String name) {
        return Stream.of(LoadStatus.values())
                .filter(status -> status.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        SqlException.invalid("STATUS takes one of " + Arrays.toString(LoadStatus.values()) + "."));
    }
}
