package dev.penstock.service.runtime.users;

/** What a user may do. Each role includes those before it. */
public enum Role {
    /** Queries and status. */
    READER,
    /** Also puts files on internal stages, and loads from stages that exist. */
    LOADER,
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
