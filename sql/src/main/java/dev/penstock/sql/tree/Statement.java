package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that is well formed. Whether its names exist and its options apply is for its executor to say. */
public sealed interface Statement {
    record CreateDatabase(CreateMode mode, Name name, List<Option> options) implements Statement {}

    record CreateSchema(CreateMode mode, Name name, List<Option> options) implements Statement {}

    record CreateStage(CreateMode mode, Name name, List<Option> options) implements Statement {}

    record CreateFileFormat(CreateMode mode, Name name, List<Option> options) implements Statement {}

    record CreateTable(CreateMode mode, Name name, List<ColumnDefinition> columns, List<Option> options)
            implements Statement {}

    /** {@code copyText} is the source of the COPY, without any parentheses around it. */
    record CreatePipe(CreateMode mode, Name name, List<Option> options, Copy copy, String copyText)
            implements Statement {
        /** Leaves the source out, since it may hold a secret. */
        @Override
        public String toString() {
            return "CreatePipe[mode=%s, name=%s, options=%s, copy=%s]".formatted(mode, name, options, copy);
        }
    }

    record Use(Kind kind, Name name) implements Statement {
        public enum Kind {
            DATABASE,
            SCHEMA
        }
    }

    /** {@code columns} is empty when the statement lists none. */
    record Copy(Name table, List<String> columns, StagePath source, List<Option> options) implements Statement {}

    record Select(Query query) implements Statement {}

    record ShowLoads(
            @Nullable Name table,
            @Nullable Name pipe,
            @Nullable Long limit) implements Statement {}

    record ShowSegments(Name table) implements Statement {}

    record ShowUnreadableMessages(@Nullable Long limit) implements Statement {}
}
