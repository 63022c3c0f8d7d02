package dev.penstock.store.definitions;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names of one session's temporary objects, each of which hides a permanent object of the same name.
 *
 * @param session the session's key, or null if it has never had a temporary object
 * @param usable false while something is defined that outlives the session, and so must not depend on them
 */
public record TemporaryNames(@Nullable String session, Set<TemporaryNames.Entry> entries, boolean usable) {
    public static final TemporaryNames NONE = new TemporaryNames(null, Set.of(), true);

    public record Entry(Class<? extends Definition> kind, List<String> parts) {}

    public static TemporaryNames of(String session, Definitions definitions) {
        return new TemporaryNames(
                session,
                definitions.all(Definition.class).stream()
                        .filter(object -> session.equals(object.name().session()))
                        .map(object ->
                                new Entry(object.getClass(), object.name().parts()))
                        .collect(Collectors.toUnmodifiableSet()),
                true);
    }

    public boolean hides(Class<? extends Definition> kind, QualifiedName name) {
        return !entries.isEmpty()
                && Definition.sharingNamesWith(kind).stream()
                        .anyMatch(other -> entries.contains(new Entry(other, name.parts())));
    }
}
