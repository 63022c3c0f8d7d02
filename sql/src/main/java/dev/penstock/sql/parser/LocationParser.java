package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.LocalPathContext;
import dev.penstock.sql.grammar.StatementParser.StagePathContext;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses file locations: stage paths, URLs, and the client's local paths in PUT and GET. */
final class LocationParser {
    private static final Pattern STAGE_PATH = Pattern.compile("@((?:\"[^\"]*+\"|[^\"/])*+)(?:/|$)(.*)", Pattern.DOTALL);
    private static final Pattern TABLE_STAGE =
            Pattern.compile("((?:(?:\"[^\"]*+\"|[^\"%.])++\\.)*+)%(.*)", Pattern.DOTALL);
    private static final Pattern URL = Pattern.compile("\\p{Alnum}+://.+", Pattern.DOTALL);
    private static final Pattern LOCAL_PATH = Pattern.compile("(?i)file://(.+)", Pattern.DOTALL);

    private LocationParser() {}

    static StagePath stagePath(StagePathContext context) {
        return stagePath(text(context), Terminals.position(context));
    }

    static String text(StagePathContext context) {
        return context.string() == null ? context.getText() : Terminals.string(context.string());
    }

    static StagePath stagePath(String text, Position position) {
        if (URL.matcher(text).matches()) {
            return new StagePath.Url(text, position);
        }
        Matcher parts = STAGE_PATH.matcher(text);
        if (!parts.matches()) {
            throw notAStage(position);
        }
        if (parts.group(1).equals("~")) {
            return new StagePath.User(parts.group(2), position);
        }
        Matcher table = TABLE_STAGE.matcher(parts.group(1));
        return table.matches()
                ? new StagePath.OfTable(name(table.group(1) + table.group(2), position), parts.group(2))
                : new StagePath.Named(name(parts.group(1), position), parts.group(2));
    }

    /** Returns the path after {@code file://}. Backslashes are kept, so that {@code 'file://C:\temp'} has no tab. */
    static String localPath(LocalPathContext context) {
        String text = context.getText();
        if (context.string() != null) {
            text = context.string().STRING() == null
                    ? Terminals.string(context.string())
                    : text.substring(1, text.length() - 1).replaceAll("\\\\([\\\\'])|'(')", "$1$2");
        }
        Matcher path = LOCAL_PATH.matcher(text);
        if (!path.matches()) {
            throw SqlException.invalid(
                    "A path on your machine starts with file://, as in file:///tmp/data.csv.",
                    Terminals.position(context));
        }
        return path.group(1);
    }

    private static Name name(String text, Position position) {
        try {
            return new Name(SqlParser.parseName(text).parts(), position);
        } catch (SqlException malformedName) {
            throw notAStage(position);
        }
    }

    private static SqlException notAStage(Position position) {
        return SqlException.invalid(
                "Expected a location such as @stage/path, @~/path, @%table/path or s3://bucket/path.", position);
    }
}
