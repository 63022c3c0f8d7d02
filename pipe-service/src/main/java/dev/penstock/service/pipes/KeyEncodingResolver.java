package dev.penstock.service.pipes;

import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.definitions.QualifiedName;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which object an event means when its key may or may not be URL-encoded, by asking the store which of the two
 * has the event's ETag. One listener's events are usually all encoded alike, so the form that last proved right is
 * tried first.
 */
final class KeyEncodingResolver {
    private record Match(String url, ObjectInfo object) {}

    /** Null until an event has proved one reading right. */
    private volatile @Nullable Boolean encoded;

    /**
     * Empty if the version is gone and some other object has one of the names, which must not load on this event.
     *
     * @throws IOException if the store cannot be asked, and no earlier event has shown the spelling
     */
    Optional<String> resolve(Arrival arrival, CompiledPipes pipes) throws IOException {
        String decoded = arrival.decodedUrl();
        if (decoded == null) {
            return Optional.of(arrival.url());
        }
        Boolean known = encoded;
        List<String> urls =
                Boolean.TRUE.equals(known) ? List.of(decoded, arrival.url()) : List.of(arrival.url(), decoded);
        if (urls.stream().allMatch(url -> pipes.route(Location.parse(url)).isEmpty())) {
            return Optional.of(urls.get(0));
        }
        try {
            return choose(arrival, urls, pipes, known != null);
        } catch (IOException e) {
            if (known == null) {
                throw e;
            }
            return Optional.of(urls.get(0));
        }
    }

    private Optional<String> choose(Arrival arrival, List<String> urls, CompiledPipes pipes, boolean trustFirst)
            throws IOException {
        List<Match> matches = new ArrayList<>();
        boolean anyExists = false;
        for (String url : urls) {
            Optional<ObjectInfo> object = lookUp(Location.parse(url), pipes);
            anyExists |= object.isPresent();
            object.filter(found -> arrival.etag().isEmpty() || arrival.etag().equals(found.etag()))
                    .ifPresent(found -> matches.add(new Match(url, found)));
            if (trustFirst && !matches.isEmpty()) {
                break;
            }
        }
        if (matches.size() == 1) {
            encoded = !matches.get(0).url().equals(arrival.url());
        }
        if (!anyExists) {
            return Optional.of(urls.get(0));
        }
        return matches.stream()
                .min(Comparator.comparing(
                        match -> Duration.between(match.object().modified(), arrival.at())
                                .abs()))
                .map(Match::url);
    }

    /** Empty too for a file that no pipe takes. */
    private static Optional<ObjectInfo> lookUp(Location file, CompiledPipes pipes) throws IOException {
        List<QualifiedName> owed = pipes.route(file);
        if (owed.isEmpty()) {
            return Optional.empty();
        }
        return owed.stream()
                .flatMap(name -> Optional.ofNullable(pipes.ready().get(name)).stream())
                .findFirst()
                .orElseThrow(() -> new IOException("Pipe " + owed.get(0) + " is stopped."))
                .lookUp(file);
    }
}
