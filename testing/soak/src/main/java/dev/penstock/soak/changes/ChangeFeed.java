package dev.penstock.soak.changes;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes changes to products, in the form that {@code examples/cdc} loads, and is the model of its tables. */
final class ChangeFeed {
    private static final long FIRST_SECOND = 1_770_000_000;
    private static final int CATEGORIES = 7;

    record Change(long seq, char op, int id, int cents) {
        String json() {
            String values = op == 'D'
                    ? ""
                    : ", \"name\": \"%s\", \"category\": \"%s\", \"price\": %s".formatted(name(), category(), price());
            return "{\"seq\": %d, \"op\": \"%c\", \"changed_at\": \"%s\", \"id\": %d%s}\n"
                    .formatted(
                            seq,
                            op,
                            LocalDateTime.ofEpochSecond(second(), 0, ZoneOffset.UTC)
                                    .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                            id,
                            values);
        }

        long second() {
            return FIRST_SECOND + seq;
        }

        /** The id, name, category and price. A deletion has only the id. */
        String product() {
            return op == 'D' ? id + "|||" : String.join("|", String.valueOf(id), name(), category(), price());
        }

        private String name() {
            return "product " + id + " at " + seq;
        }

        private String category() {
            return "category " + cents % CATEGORIES;
        }

        private String price() {
            return BigDecimal.valueOf(cents, 2).toPlainString();
        }
    }

    private final RandomGenerator random;
    private final Map<Integer, NavigableMap<Long, Change>> byProduct = new HashMap<>();
    private long lastSeq;

    ChangeFeed(RandomGenerator random) {
        this.random = random;
    }

    /** The next changes at the source. Products keep being added, and the newer ones change more often. */
    List<Change> next(int count) {
        List<Change> changes = new ArrayList<>();
        while (changes.size() < count) {
            int products = 100 + (int) (++lastSeq / 10);
            int id = products - random.nextInt(1 + random.nextInt(products));
            NavigableMap<Long, Change> states = byProduct.computeIfAbsent(id, absent -> new TreeMap<>());
            char op = states.isEmpty() || states.lastEntry().getValue().op() == 'D'
                    ? 'I'
                    : random.nextInt(8) == 0 ? 'D' : 'U';
            Change change = new Change(lastSeq, op, id, random.nextInt(100_000));
            states.put(lastSeq, change);
            changes.add(change);
        }
        return changes;
    }

    List<String> products() {
        return live().map(Change::product).toList();
    }

    /** Each state's product, seq and op, and the seconds from and until which it held. */
    List<String> history() {
        List<String> lines = new ArrayList<>();
        byProduct
                .values()
                .forEach(states -> states.forEach((seq, state) -> {
                    Map.Entry<Long, Change> next = states.higherEntry(seq);
                    lines.add("%s|%d|%c|%d|%s"
                            .formatted(
                                    state.product(),
                                    seq,
                                    state.op(),
                                    state.second(),
                                    next == null ? "" : next.getValue().second()));
                }));
        return lines;
    }

    /** Each category with its number of products, top price and number of earlier states. */
    List<String> report() {
        return live().collect(Collectors.groupingBy(Change::category)).entrySet().stream()
                .map(category -> "%s|%d|%s|%d"
                        .formatted(
                                category.getKey(),
                                category.getValue().size(),
                                Collections.max(category.getValue(), Comparator.comparing(Change::cents))
                                        .price(),
                                earlierStates(category.getValue())))
                .toList();
    }

    private long earlierStates(Collection<Change> latest) {
        return latest.stream()
                .mapToLong(change ->
                        byProduct.getOrDefault(change.id(), new TreeMap<>()).size() - 1)
                .sum();
    }

    private Stream<Change> live() {
        return byProduct.values().stream()
                .map(states -> states.lastEntry().getValue())
                .filter(change -> change.op() != 'D');
    }
}
