package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.loads.StageListing;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves the forms in which ALTER PIPE may name a file, and formats a file's name so that it resolves back to it. */
record PipePaths(ReadyPipe pipe, Function<String, Location> onStage) {
    Location locate(String name) {
        return whole(name).or(() -> fromTop(name)).orElseGet(() -> below(name));
    }

    /** As in Snowflake, a path is always put after the pipe's location. */
    Location prefix(String text) {
        return whole(text).orElseGet(() -> below(text));
    }

    private Optional<Location> whole(String name) {
        if (name.startsWith("@")) {
            return Optional.of(onStage.apply(name));
        }
        boolean url = Stream.of(Location.Scheme.values()).anyMatch(scheme -> name.startsWith(scheme.prefix()));
        return url ? Optional.of(StageListing.requireCanonical(Location.parse(name))) : Optional.empty();
    }

    /** METADATA$FILENAME and COPY_HISTORY name a file from the top of its stage or its bucket. */
    private Optional<Location> fromTop(String name) {

        for (Location top : List.of(
                pipe.location().root(), Location.parse(pipe.plan().stage().url()))) {
            String toPipe = pipe.location().key().substring(top.key().length());
            String folders = toPipe.contains("/") ? toPipe : toPipe + "/";
            if (!toPipe.isEmpty() && name.startsWith(folders)) {
                return Optional.of(StageListing.requireCanonical(top.append(name)));
            }
        }
        return Optional.empty();
    }

    Location below(String path) {
        return new StageListing(pipe.source(), pipe.plan().files()).locate(path);
    }

    /** The path below the pipe's location, or the whole URL where that would be read otherwise. */
    String display(String location) {
        String folder = below("").toString();
        String path = location.startsWith(folder) ? location.substring(folder.length()) : location;
        return !path.startsWith("@")
                        && !path.contains("://")
                        && locate(path).toString().equals(location)
                ? path
                : location;
    }
}
