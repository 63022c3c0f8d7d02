package dev.penstock.service.statements.loads;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stage;

/** Names the files of the history as users know them. */
public final class FileNames {
    private FileNames() {}

    /** A file of a named internal stage goes by that stage's name; any other, by its location. */
    public static String display(String location, Definitions definitions) {
        Location file = Location.parse(location);
        if (file.scheme() != Location.Scheme.STAGE) {
            return location;
        }
        return definitions.all(Stage.class).stream()
                .filter(stage -> location.startsWith(stage.url()))
                .findFirst()
                .map(stage -> Stages.displayName(stage, file))
                .orElse(file.key());
    }
}
