package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a schema, which holds tables, stages, file formats and pipes.
 *
 * @param retentionDays the default for the tables that are created in it, if it states one
 */
public record Schema(
        QualifiedName name,
        String comment,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer retentionDays) implements Definition {
    public Schema(QualifiedName name, String comment) {
        this(name, comment, null);
    }

    public Schema withComment(String text) {
        return new Schema(name, text, retentionDays);
    }
}
