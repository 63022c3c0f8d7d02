package dev.penstock.service.runtime.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.users.User;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stage;
import dev.penstock.store.definitions.Table;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names the storage of internal stages. An id is never reused, so a stage or table that is created again starts empty.
 */
final class InternalStages {
    private static final String NAMED = "named-";

    private static final String OF_USER = "user";
    private static final Pattern DROPPABLE = Pattern.compile(NAMED + "[0-9a-f-]{36}|table-[0-9]+");

    private InternalStages() {}

    static String newUrl() {
        return url(NAMED + UUID.randomUUID());
    }

    static Stage of(Table table) {
        return unnamed(table.name().parent().child("%" + table.name().last()), "table-" + table.id());
    }

    /**
     * A user's stage. Its id comes from the name, so a user who is removed from the config and added again keeps their
     * files.
     */
    static Stage of(User user) {
        return unnamed(
                QualifiedName.of("~"),
                user.equals(User.ADMIN)
                        ? OF_USER
                        : OF_USER + "-" + HexFormat.of().formatHex(user.name().getBytes(UTF_8)));
    }

    /**
     * Whether the id belongs to a named stage or a table, whose files go when it is dropped. A user's stage is never
     * dropped.
     */
    static boolean isDroppable(String id) {
        return DROPPABLE.matcher(id).matches();
    }

    static Set<String> idsInUse(List<Definition> objects) {
        return objects.stream()
                .flatMap(object -> object instanceof Table table
                        ? Stream.of(of(table))
                        : object instanceof Stage stage && stage.internal() ? Stream.of(stage) : Stream.<Stage>empty())
                .map(stage -> Location.parse(stage.url()).bucket())
                .collect(Collectors.toSet());
    }

    /** A file's name as Snowflake shows it: prefixed with the lower-case stage name only in a named stage. */
    static String displayName(Stage stage, Location file) {
        return file.bucket().startsWith(NAMED)
                ? stage.name().last().toLowerCase(Locale.ROOT) + "/" + file.key()
                : file.key();
    }

    private static Stage unnamed(QualifiedName name, String id) {
        return new Stage(name, url(id), null, null, null, "", "");
    }

    private static String url(String id) {
        return new Location(Location.Scheme.STAGE, id, "").toString();
    }
}
