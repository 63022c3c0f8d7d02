package dev.penstock.service.statements.loads;

import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.KeySegments;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.sql.tree.SqlException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Lists the files that a statement covers, sorted by name. */
public record StageListing(ObjectStore source, FileSelection selection) {

    /** Lists every file under the location that matches the pattern. Adds a notice if there is none. */
    public List<ObjectInfo> all(List<String> notices) throws IOException {
        List<ObjectInfo> files = new ArrayList<>();
        AtomicReference<Location> unmatched = new AtomicReference<>();
        source.list(selection.location().key(), object -> {
            Location file = source.locate(object.key());
            if (selection.covers(file)) {
                files.add(object);
            } else {
                unmatched.set(file);
            }
        });
        Location example = unmatched.get();
        if (files.isEmpty()) {
            notices.add(
                    example == null || selection.pattern().toString().isEmpty()
                            ? "There is no file under " + where() + "."
                            : "No file matches the PATTERN. It must match a whole key, such as '"
                                    + selection.testedPath(example) + "'.");
        }
        files.sort(Comparator.comparing(ObjectInfo::key));
        return files;
    }

    /**
     * Finds the file for a name in FILES. Snowflake appends the name to the path with no slash, but people expect one,
     * so both are tried.
     */
    public Optional<ObjectInfo> named(String name) throws IOException {
        Location location = selection.location();
        Location below = locate(name);
        Optional<ObjectInfo> joined = isAtFolder() ? Optional.empty() : source.stat(location.key() + name);
        return joined.isPresent() ? joined : source.stat(below.key());
    }

    /** The files of these names, each once. Fails if one is not there. */
    public List<ObjectInfo> allNamed(List<String> names) throws IOException {
        Map<String, ObjectInfo> files = new LinkedHashMap<>();
        for (String name : names) {
            ObjectInfo file = named(name)
                    .orElseThrow(() ->
                            new SqlException("091016", "22000", "Remote file '" + name + "' was not found.", null));
            files.put(file.key(), file);
        }
        return List.copyOf(files.values());
    }

    /** The location of a name in FILES, joined to the path with one slash. */
    public Location locate(String name) {
        return requireCanonical(selection
                .location()
                .append((isAtFolder() ? "" : "/") + (name.startsWith("/") ? name.substring(1) : name)));
    }

    /**
     * Refuses '.', '..' and '//' in a local path, which would give a file a second name under which it could load
     * again.
     */
    public static Location requireCanonical(Location file) {
        if (!isCanonical(file)) {
            throw SqlException.invalid("A name in FILES cannot hold '.', '..' or '//' as a part of its path.");
        }
        return file;
    }

    public static boolean isCanonical(Location file) {
        return file.scheme().isCloud() || KeySegments.isNormalized(file.key());
    }

    private boolean isAtFolder() {
        return selection.location().key().isEmpty()
                || selection.location().key().endsWith("/");
    }

    private String where() {
        Location location = selection.location();
        return location.scheme() != Location.Scheme.STAGE
                ? location.toString()
                : "'" + location.key() + "' in the stage";
    }
}
