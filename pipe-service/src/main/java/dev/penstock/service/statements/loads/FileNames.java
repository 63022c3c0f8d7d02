package dev.penstock.service.statements.loads;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Stage;

/** Turns the file locations in the load history into the names that users see. */
public final class FileNames {
    private FileNames() {}

    /** A file in a named internal stage is shown under the stage's name, and an external file by its URL. */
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
