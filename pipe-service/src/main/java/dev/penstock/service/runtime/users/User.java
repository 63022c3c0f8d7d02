package dev.penstock.service.runtime.users;

import dev.penstock.sql.tree.SqlException;
import java.util.Locale;

/** An authenticated user and their role. The name is in upper case. */
public record User(String name, Role role) {
    /** The built-in admin: whoever has the daemon's token, or opens its data folder directly. */
    public static final User ADMIN = new User("ADMIN", Role.ADMIN);

    /** Throws {@link Forbidden} unless the user has the role. {@code action} starts a sentence of the message. */
    public void require(Role needed, String action) {
        if (!role.includes(needed)) {
            throw new Forbidden("Insufficient privileges. " + action + " takes the role " + lowerCase(needed) + ", and "
                    + name + " has " + lowerCase(role) + ".");
        }
    }

    public static final class Forbidden extends SqlException {
        private Forbidden(String message) {
            super("003001", "42501", message, null);
        }
    }

    private static String lowerCase(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }
}
