package dev.penstock.service.statements.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A table in plain collections, with a standard and an append-only stream on it. A row's identity is an object. */
final class TableModel {
    record Row(int key, int amount, String file) {
        Row withAmount(int changed) {
            return new Row(key, changed, file);
        }

        String values() {
            return key + " " + amount;
        }
    }

    final Map<Object, Row> rows = new HashMap<>();
    /** The rows that the append-only stream has yet to give. */
    final List<Row> appended = new ArrayList<>();
    /** The table as it was when the standard stream was last consumed. */
    Map<Object, Row> consumed = Map.of();

    void insert(Row row) {
        rows.put(new Object(), row);
        appended.add(row);
    }

    int update(Predicate<Row> condition, UnaryOperator<Row> change) {
        int count = (int) rows.values().stream().filter(condition).count();
        rows.replaceAll((identity, row) -> condition.test(row) ? change.apply(row) : row);
        return count;
    }

    int delete(Predicate<Row> condition) {
        int before = rows.size();
        rows.values().removeIf(condition);
        return before - rows.size();
    }

    /** What the standard stream gives: each row's values, action and whether it is an update. */
    List<String> changes() {
        List<String> changes = new ArrayList<>();
        addMissing(consumed, rows, "DELETE", changes);
        addMissing(rows, consumed, "INSERT", changes);
        return changes;
    }

    /** A transaction's own view, in which nothing has been appended yet. */
    TableModel snapshot() {
        TableModel snapshot = new TableModel();
        snapshot.rows.putAll(rows);
        return snapshot;
    }

    /** Commits what a transaction made of the rows that it began with. */
    void commit(Map<Object, Row> began, TableModel ended) {
        rows.keySet().removeAll(began.keySet());
        rows.putAll(ended.rows);
        appended.addAll(ended.appended);
    }

    private static void addMissing(Map<Object, Row> from, Map<Object, Row> in, String action, List<String> changes) {
        from.forEach((identity, row) -> {
            if (!row.equals(in.get(identity))) {
                changes.add(row.values() + " " + action + " " + in.containsKey(identity));
            }
        });
    }
}
