package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.format.TextValues;
import dev.penstock.copy.text.DayOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** What the first values of each field in one file prove about dates with slashes. Looked into only when needed. */
public final class DayOrders {
    private final Slices file;
    private final RecordShape shape;
    private final Map<Integer, DayOrder> orders = new ConcurrentHashMap<>();

    public DayOrders(Slices file, RecordShape shape) {
        this.file = file;
        this.shape = shape;
    }

    DayOrder of(int field) {
        return orders.computeIfAbsent(field, this::prove);
    }

    public List<String> notes() {
        return new TreeMap<>(orders)
                .entrySet().stream()
                        .filter(entry -> entry.getValue() != DayOrder.UNKNOWN)
                        .map(entry ->
                                "Read " + shape.fields().get(entry.getKey()).name() + " as "
                                        + (entry.getValue() == DayOrder.DAY_FIRST ? "DD/MM/YYYY." : "MM/DD/YYYY."))
                        .toList();
    }

    private DayOrder prove(int field) {
        Records sample = file.sample();
        while (sample.advance(new Rejections())) {
            TextValues values = sample.field(field);
            for (int row = 0; row < values.size(); row++) {
                DayOrder order = values.isNull(row)
                        ? DayOrder.UNKNOWN
                        : DayOrder.provenBy(values.bytes(), values.start(row), values.end(row));
                if (order != DayOrder.UNKNOWN) {
                    return order;
                }
            }
        }
        return DayOrder.UNKNOWN;
    }
}
