package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Failed and held loads that are yet to be announced. They enter with their commit, so a crash loses none. */
public final class AlertOutbox {
    private final Catalog catalog;

    public AlertOutbox(Catalog catalog) {
        this.catalog = catalog;
    }

    public static void add(Handle handle, QualifiedName pipe, List<Load> loads) {
        SqlBatch rows = new SqlBatch(handle, "INSERT INTO alerts (pipe, load_id) VALUES (?, ?)");
        loads.forEach(load -> rows.add(pipe.toString(), load.id()));
        rows.execute();
    }

    /** How many wait, by the pipe's name. */
    public Map<String, Long> counts() {
        return catalog.read(handle -> handle.select("SELECT pipe, count(*) FROM alerts GROUP BY pipe")
                .map((row, context) -> Map.entry(row.getString(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    public List<HistoryLine> oldest(String pipe, int limit) {
        return catalog.read(handle -> handle
                .select("SELECT load_id FROM alerts WHERE pipe = ? ORDER BY load_id LIMIT ?", pipe, limit)
                .mapTo(long.class)
                .list()
                .stream()
                .map(id -> LoadHistory.byId(handle, id))
                .toList());
    }

    public void remove(String pipe, List<Long> loadIds) {
        catalog.write(handle -> handle.createUpdate("DELETE FROM alerts WHERE pipe = :pipe AND load_id IN (<loads>)")
                .bind("pipe", pipe)
                .bindList("loads", loadIds)
                .execute());
    }

    public void removeAll(String pipe) {
        catalog.write(handle -> handle.execute("DELETE FROM alerts WHERE pipe = ?", pipe));
    }
}
