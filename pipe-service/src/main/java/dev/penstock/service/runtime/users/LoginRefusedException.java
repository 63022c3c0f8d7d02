package dev.penstock.service.runtime.users;

import dev.penstock.sql.tree.SqlException;
import java.time.Duration;

/** Thrown for a request without a valid login. The code is Snowflake's, because its drivers act on it. */
public final class LoginRefusedException extends SqlException {
    private final Duration wait;

    public LoginRefusedException(String code, String message) {
        this(code, message, Duration.ZERO);
    }

    LoginRefusedException(String code, String message, Duration wait) {
        super(code, "28000", message, null);
        this.wait = wait;
    }

    /** How long the client must wait. If it is not zero, the login was throttled without being checked. */
    public Duration retryAfter() {
        return wait;
    }
}
