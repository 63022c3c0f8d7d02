package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Options;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;

/** Executes CREATE STREAM and ALTER STREAM on a draft of the definitions. Each method returns the status message. */
public final class StreamStatements {
    private StreamStatements() {}

    public static String create(DraftEditor editor, Statement.CreateStream create) {
        Table table = TargetTables.resolve(create.table(), editor.namespace().permanent(), editor.draft());
        Options options = new Options(create.options(), "a stream");
        Stream stream = new Stream(
                editor.newName(Stream.class, create.name()),
                editor.draft().newId(),
                table.id(),
                table.name(),
                options.flag("APPEND_ONLY").orElse(false),
                options.flag("SHOW_INITIAL_ROWS").orElse(false),
                options.text("COMMENT").orElse(""));
        options.finish();
        return editor.create(
                create.mode(),
                create.name(),
                stream,
                existing -> keepingPosition((Stream) existing, stream, editor, create));
    }

    public static String alter(DraftEditor editor, Statement.AlterStream alter) {
        Options options = new Options(alter.options(), "ALTER STREAM");
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        editor.find(Stream.class, alter.name(), alter.ifExists())
                .ifPresent(stream -> editor.draft().put(stream.withComment(comment)));
        return Result.DONE;
    }

    /** A config never resets a stream, since the changes that it has yet to give would be lost. */
    private static Stream keepingPosition(
            Stream existing, Stream wanted, DraftEditor editor, Statement.CreateStream create) {
        Table followed = existing.table(editor.draft()).orElse(null);
        if (followed == null) {
            editor.notices()
                    .add("The table of stream " + existing.name()
                            + " was dropped or replaced, so the stream starts again on the new one.");
            return wanted;
        }
        if (followed.id() != wanted.tableId()) {
            throw SqlException.invalid(
                    "Stream " + existing.name() + " follows " + followed.name()
                            + ", and may have changes of it left to give. To put it on " + wanted.tableName()
                            + ", DROP STREAM first.",
                    create.name().position());
        }
        return new Stream(
                existing.name(),
                existing.id(),
                existing.tableId(),
                wanted.tableName(),
                wanted.appendOnly(),
                existing.showInitialRows(),
                wanted.comment());
    }
}
