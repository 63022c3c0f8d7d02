package dev.penstock.service.runtime.users;

import dev.penstock.sql.tree.SqlException;
import java.time.Duration;

/** A request has no valid login. The code is Snowflake's, on which its drivers act. */
public final class LoginRefused extends SqlException {
    private final Duration wait;

    public LoginRefused(String code, String message) {
        this(code, message, Duration.ZERO);
    }

    LoginRefused(String code, String message, Duration wait) {
        super(code, "28000", message, null);
        this.wait = wait;
    }

    /** If this is not zero, the login was not even looked at. */
    public Duration retryAfter() {
        return wait;
    }
}
