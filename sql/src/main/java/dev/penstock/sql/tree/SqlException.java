package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** An error in a user's statement, with Snowflake's error code and SQLSTATE. The message omits the position. */
public class SqlException extends RuntimeException {
    private static final String COMPILATION_CODE = "001003";
    private static final String COMPILATION_STATE = "42000";

    private final String code;
    private final String sqlState;
    private final @Nullable Position position;

    public SqlException(String code, String sqlState, String message, @Nullable Position position) {
        super(message);
        this.code = code;
        this.sqlState = sqlState;
        this.position = position;
    }

    public static SqlException invalid(String message) {
        return invalid(message, null);
    }

    public static SqlException invalid(String message, @Nullable Position position) {
        return new SqlException(COMPILATION_CODE, COMPILATION_STATE, message, position);
    }

    public String code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }

    public @Nullable Position position() {
        return position;
    }
}
