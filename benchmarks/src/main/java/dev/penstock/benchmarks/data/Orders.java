package dev.penstock.benchmarks.data;

/** SQL that makes orders and changes to them, the same in Penstock and in DuckDB. */
public final class Orders {
    public static final String COLUMNS =
            "(id BIGINT, customer BIGINT, status VARCHAR, amount DECIMAL(12,2), note VARCHAR, revision BIGINT)";
    public static final String SUMS =
            "SELECT COUNT(*), SUM(id), SUM(customer), SUM(amount), SUM(LENGTH(status || note)), SUM(revision) FROM ";

    private Orders() {}

    /** DuckDB's query for one revision of some orders. {@code id} is an expression of {@code i}, which counts from 0. */
    public static String select(long rows, String id, long revision) {
        return """
                SELECT id, (hash(id, %1$d) %% 1000000)::BIGINT AS customer,
                  ['new', 'paid', 'packed', 'shipped', 'returned'][(hash(id, %2$d) %% 5 + 1)::INT] AS status,
                  (hash(id + 1, %2$d) %% 100000 / 100)::DECIMAL(12,2) AS amount,
                  'ref-' || hex(hash(id + 2, %2$d, %1$d)) AS note, %2$d::BIGINT AS revision
                FROM (SELECT (%3$s)::BIGINT AS id FROM range(%4$d) numbers (i)) ORDER BY id""".formatted(Seed.VALUE, revision, id, rows);
    }

    /** Distinct ids from all over a table, and a few that are new. */
    public static String scatteredIds(long tableRows, long changes, long revision) {
        long step = tableRows * 21 / 20 / changes;
        return "i * %1$d + hash(i, %2$d, %3$d) %% %1$d".formatted(step, revision, Seed.VALUE);
    }

    /** Distinct ids of which half are the table's newest, and half are new. */
    public static String recentIds(long tableRows, long changes, long revision) {
        return "i + " + (tableRows + (revision - 2) * changes / 2);
    }

    public static String merge(String table, String source) {
        return """
                MERGE INTO %s t USING %s s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET status = s.status, amount = s.amount, revision = s.revision
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.customer, s.status, s.amount, s.note, s.revision)""".formatted(table, source);
    }
}
