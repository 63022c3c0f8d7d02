package dev.penstock.service.runtime.users;

/** What a user may do. Each role includes those before it. */
public enum Role {
    /** May run queries, and see objects and their status. */
    READER,
    /** May also put files on internal stages, and COPY from existing stages. */
    LOADER,
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
