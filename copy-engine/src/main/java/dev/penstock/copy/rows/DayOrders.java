package dev.penstock.copy.rows;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.expressions.text.DayOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Infers, for each field of one file, whether dates with slashes have the day or the month first. The file's sample is
 * scanned only when such a date is met.
 */
public final class DayOrders {
    private final SliceReader file;
    private final RecordShape shape;
    private final Map<Integer, DayOrder> orders = new ConcurrentHashMap<>();

    public DayOrders(SliceReader file, RecordShape shape) {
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
        DayOrder[] order = {DayOrder.UNKNOWN};
        SampleValues.scan(
                file,
                shape,
                index -> index == field && order[0] == DayOrder.UNKNOWN,
                (index, bytes, from, to) -> order[0] = DayOrder.provenBy(bytes, from, to));
        return order[0];
    }
}
