package dev.penstock.store.tables;

import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.transactions.OpenTransaction;
import dev.penstock.store.versions.TableChange;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** A transaction that deletes rows by position, and holds its table's turn from the start. */
final class Deletion implements AutoCloseable {
    private final OpenTransaction transaction;
    private final Table table;
    private final Map<Long, RoaringBitmap> bySegment = new TreeMap<>();

    Deletion(TableStore store, Table table) {
        this.transaction = store.begin();
        this.table = table;
        transaction.takeTurn(table);
    }

    void remove(long segmentId, BitSet positions) {
        bySegment.put(segmentId, BitSetUtil.bitmapOf(positions));
    }

    long rows() {
        return bySegment.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    CommitResult commit(@Nullable String queryId) {
        transaction.add(new TableChange(
                table, TableChange.Reason.DELETE, List.of(), new TableChange.Removal.Positions(bySegment)));
        return transaction.commit(queryId);
    }

    @Override
    public void close() {
        transaction.close();
    }
}
