package dev.penstock.service.runtime.users;

import dev.penstock.sql.tree.SqlException;
import java.util.Locale;

/** Someone who has logged in. The name is in upper case. */
public record User(String name, Role role) {
    /** Whoever has the daemon's own token, or opens its data folder. */
    public static final User ADMIN = new User("ADMIN", Role.ADMIN);

    /** Throws a {@link Forbidden} unless the user has the role. The deed is worded to start a sentence. */
    public void require(Role needed, String deed) {
        if (!role.includes(needed)) {
            throw new Forbidden("Insufficient privileges. " + deed + " takes the role " + spelt(needed) + ", and "
                    + name + " has " + spelt(role) + ".");
        }
    }

    public static final class Forbidden extends SqlException {
        private Forbidden(String message) {
            super("003001", "42501", message, null);
        }
    }

    private static String spelt(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }
}
