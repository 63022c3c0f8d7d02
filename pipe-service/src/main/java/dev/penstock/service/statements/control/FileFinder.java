package dev.penstock.service.statements.control;

import dev.penstock.copy.plan.StageResolver;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.service.pipes.CompiledPipes;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.service.statements.loads.StageListing;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which files an EXPLAIN FILE means: by a location, a path on this machine, or any end of a path. */
final class FileFinder {
    private static final Pattern LOCATION = Pattern.compile("(?s)[@/].*|\\p{Alnum}+://.+");
    private static final int MAX_SUGGESTIONS = 3;

    /**
     * The files that are meant.
     *
     * @param suggestions sentences about files of a similar name, if the one that was asked for is not there
     */
    record Found(List<FoundFile> files, String suggestions) {}

    private final TableStore store;
    private final Definitions definitions;
    private final FileRoots roots;
    private final StageLocator locator;
    private final Set<String> notices = new LinkedHashSet<>();

    FileFinder(TableStore store, CompiledPipes pipes, StageLocator locator) {
        this.store = store;
        this.definitions = store.definitions().current();
        this.roots = new FileRoots(locator.stages(), definitions, pipes);
        this.locator = locator;
    }

    /** What kept the search from being complete. */
    List<String> notices() {
        return List.copyOf(notices);
    }

    Found find(String text, Position position) {
        String name = text.strip();
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw SqlException.invalid("EXPLAIN FILE takes a file's name, path or URL.", position);
        }
        List<FoundFile> readings = List.of();
        // A blank at either end is more often a slip than part of the name, but it may be.
        for (String candidate : Stream.of(text, name).distinct().toList()) {
            readings =
                    readings(candidate, position).distinct().map(this::lookUp).toList();
            List<FoundFile> known = readings.stream().filter(this::isKnown).toList();
            if (!known.isEmpty()) {
                return new Found(known, "");
            }
        }
        return LOCATION.matcher(name).matches() ? withSuggestions(readings.get(0)) : search(name);
    }

    /** The message of a store's failure, which does not end the statement unless it comes of its cancellation. */
    static String describeUnlessCancelled(IOException failure) {
        Cancellation.check();
        return String.valueOf(failure.getMessage());
    }

    private Stream<Location> readings(String text, Position position) {
        if (text.startsWith("@")) {
            StageResolver.Resolved resolved = locator.resolve(SqlParser.parseStagePath(text, position));
            roots.add(resolved.stage());
            return Stream.of(resolved.location());
        }
        if (LOCATION.matcher(text).matches()) {
            return Stream.of(
                    text.startsWith("/")
                            ? locator.local(text)
                            : locator.locate(SqlParser.parseStagePath(text, position)));
        }
        Stream<Location> belowRoots = roots.all().stream()
                .map(FileRoots.Root::prefix)
                .flatMap(prefix -> Stream.of(
                        below(prefix, text),
                        prefix.root().append(text),
                        Location.parse(prefix.scheme().prefix() + text)));
        int slash = text.indexOf('/');
        Stream<Location> afterStageName = definitions.all(Stage.class).stream()
                .filter(stage -> slash > 0 && stage.name().last().equalsIgnoreCase(text.substring(0, slash)))
                .map(stage -> below(Location.parse(stage.url()), text.substring(slash + 1)));
        return Stream.of(Stream.of(locator.local(text)), belowRoots, afterStageName)
                .flatMap(Function.identity())
                .filter(file ->
                        StageListing.isCanonical(file) && roots.containing(file).isPresent());
    }

    private Found withSuggestions(FoundFile file) {
        if (!file.isMissing()) {
            return new Found(List.of(file), "");
        }
        String url = file.location().toString();
        FileRoots.Root root = roots.containing(file.location()).orElseThrow();
        FileRoots.Root folder =
                new FileRoots.Root(Location.parse(url.substring(0, url.lastIndexOf('/') + 1)), root.store());
        SimilarFiles similar = new SimilarFiles(url, notices);
        for (FileRoots.Root place : root.contains(folder.prefix()) ? List.of(folder, root) : List.of(root)) {
            if (similar.found().isEmpty()) {
                similar.search(place, display(place.prefix()));
            }
        }
        return new Found(List.of(file), suggestions(url, similar.found()));
    }

    private Found search(String path) {
        SimilarFiles similar = new SimilarFiles(path, notices);
        roots.all().stream()
                .collect(Collectors.toMap(
                        FileRoots.Root::prefix, root -> root, (first, other) -> first, LinkedHashMap::new))
                .forEach((prefix, root) -> similar.search(root, display(prefix)));
        similar.search(store.history());
        List<FoundFile> files = similar.found().stream()
                .filter(file -> file.toString().endsWith("/" + path))
                .map(this::lookUp)
                .toList();
        return new Found(files, files.isEmpty() ? suggestions(path, similar.found()) : "");
    }

    private String suggestions(String asked, List<Location> similar) {
        return similar.stream()
                .limit(MAX_SUGGESTIONS)
                .map(file -> SimilarFiles.describe(asked, file, display(file)))
                .collect(Collectors.joining(" "));
    }

    private FoundFile lookUp(Location file) {
        ObjectStore source = roots.containing(file).map(FileRoots.Root::store).orElse(null);
        try {
            return new FoundFile(
                    file,
                    source,
                    source == null ? null : source.stat(file.key()).orElse(null));
        } catch (IOException e) {
            notices.add(describeUnlessCancelled(e));
            return new FoundFile(file, null, null);
        }
    }

    private boolean isKnown(FoundFile file) {
        return file.present() != null
                || !store.history().ofFile(file.location().toString()).isEmpty();
    }

    private String display(Location file) {
        return FileNames.display(file.toString(), definitions);
    }

    private static Location below(Location prefix, String path) {
        return prefix.append(prefix.toString().endsWith("/") ? path : "/" + path);
    }
}
