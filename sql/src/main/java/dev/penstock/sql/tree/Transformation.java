package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SELECT of a COPY. {@code alias} names the stage, and {@code stageOptions} are those in parentheses after it. {@code flatten} is its LATERAL FLATTEN, if it has one. */
public record Transformation(
        List<Expression> items,
        @Nullable String alias,
        List<Option> stageOptions,
        Relation.@Nullable Function flatten) {}
