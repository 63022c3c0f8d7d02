package dev.penstock.sql.tree;

/** A location of files: a stage and a path, or a URL. The path follows the first slash after the stage, or is empty. */
public sealed interface StagePath {
    String path();

    Position position();

    /** {@code @stage/path}. */
    record Named(Name stage, String path) implements StagePath {
        @Override
        public Position position() {
            return stage.position();
        }
    }

    /** {@code @~/path}. */
    record User(String path, Position position) implements StagePath {}

    /** {@code @%table/path}. */
    record OfTable(Name table, String path) implements StagePath {
        @Override
        public Position position() {
            return table.position();
        }
    }

    /** {@code s3://bucket/path}. The URL is the whole location, so no path follows it. */
    record Url(String url, Position position) implements StagePath {
        @Override
        public String path() {
            return "";
        }
    }
}
