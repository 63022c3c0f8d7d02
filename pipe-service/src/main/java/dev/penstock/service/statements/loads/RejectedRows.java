package dev.penstock.service.statements.loads;

import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.LoadError;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RejectedRow;
import dev.penstock.store.tables.TableStore;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Presents rejected rows in the columns of Snowflake's VALIDATE. */
public final class RejectedRows {
    /** A rejected row, and the file that it is in. */
    public record InFile(String file, RejectedRow row) {
        private LoadError error() {
            return row.error();
        }
    }

    private RejectedRows() {}

    public static ResultTable<InFile> layout() {
        return new ResultTable<InFile>()
                .text("ERROR", found -> found.error().message())
                .text("FILE", InFile::file)
                .number("LINE", found -> positive(found.error().line()))
                .number("CHARACTER", found -> positive(found.error().character()))
                .number("BYTE_OFFSET", found -> null)
                .text("CATEGORY", found -> found.error().column() == null ? "parsing" : "conversion")
                .number("CODE", found -> Long.valueOf(found.error().code()))
                .text("SQL_STATE", found -> found.error().sqlState())
                .text("COLUMN_NAME", found -> found.error().column())
                .number("ROW_NUMBER", found -> positive(found.row().rowNumber()))
                .number("ROW_START_LINE", found -> positive(found.row().startLine()))
                .text(
                        "REJECTED_RECORD",
                        found -> found.row().rowNumber() == 0
                                ? null
                                : found.row().rawText());
    }

    /** The rejected rows that the history holds for the matching loads, fetched one load at a time. */
    public static Iterator<InFile> kept(TableStore store, HistoryFilter filter, Predicate<HistoryLine> wanted) {
        Definitions definitions = store.definitions().current();
        return store.history().stream(filter)
                .filter(line -> line.load().status() != LoadStatus.HELD
                        && line.load().status() != LoadStatus.SKIPPED
                        && wanted.test(line))
                .flatMap(line -> store.history().rejectedRows(line.load()).stream()
                        .map(row -> new InFile(FileNames.display(line.load().location(), definitions), row)))
                .iterator();
    }

    private static @Nullable Long positive(long number) {
        return number > 0 ? number : null;
    }
}
