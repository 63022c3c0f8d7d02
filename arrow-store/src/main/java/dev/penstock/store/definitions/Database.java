package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a database, which holds schemas.
 *
 * @param retentionDays the default for the tables that are created in it, if it states one
 */
public record Database(
        QualifiedName name,
        String comment,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer retentionDays) implements Definition {
    public Database(QualifiedName name, String comment) {
        this(name, comment, null);
    }

    public Database withComment(String text) {
        return new Database(name, text, retentionDays);
    }
}
