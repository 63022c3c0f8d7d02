package dev.penstock.service.runtime.secrets;

import dev.penstock.store.location.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The admin's bearer token: {@code PENSTOCK_TOKEN}, or else one that is kept in the data folder. */
public final class AdminToken {
    public static final String VARIABLE = "PENSTOCK_TOKEN";

    private AdminToken() {}

    /**
     * The token that the daemon accepts. If the environment sets none, it is read from the data folder, or created
     * there.
     */
    public static String of(Path dataFolder, Map<String, String> environment) throws IOException {
        Optional<String> fromEnvironment = fromEnvironment(environment);
        return fromEnvironment.isPresent() ? fromEnvironment.get() : PrivateFiles.readOrCreateSecret(file(dataFolder));
    }

    public static Optional<String> fromEnvironment(Map<String, String> environment) {
        return Optional.ofNullable(environment.get(VARIABLE)).map(String::strip).filter(token -> !token.isEmpty());
    }

    public static Path file(Path dataFolder) {
        return dataFolder.resolve("admin.token");
    }
}
