package dev.penstock.store.columns;

import static dev.penstock.store.types.ColumnType.Text.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ColumnTest {
    @ParameterizedTest
    @FieldSource("dev.penstock.store.columns.Values#EVERY_TYPE")
    void aColumnBehavesAsAList(ColumnType type) {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Column column = Column.of(type);
            List<Object> expected = new ArrayList<>();
            for (int step = 0; step < 50; step++) {
                change(column, type, expected, random);
                assertThat(Values.of(column, type))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(expected);
                assertThat(column.nulls().length()).isLessThanOrEqualTo(column.size());
            }
        }
    }

    @Test
    void variedTextTurnsPlainAndKeepsItsValues() {
        List<String> values = IntStream.range(0, 10_000)
                .mapToObj(i -> i % 9 == 0 ? null : "v" + i)
                .toList();
        TextColumn column = (TextColumn) Values.column(VARCHAR, values);

        assertThat(column.isCoded()).isFalse();
        assertThat(Values.of(column, VARCHAR)).isEqualTo(values);
    }

    @Test
    void aCopyOutlivesTheReuseOfItsColumn() {
        TextColumn column = (TextColumn) Values.column(VARCHAR, List.of("a", "b", "a"));
        TextColumn copy = column.copy();
        column.truncate(0);
        column.append("other");

        assertThat(Values.of(copy, VARCHAR)).containsExactly("a", "b", "a");
    }

    @Test
    void aBatchOfOneLongRepeatedValueFillsWhileItCanStillTurnPlain() {
        ColumnBatch batch = ColumnBatch.empty(List.of(VARCHAR));
        byte[] value = new byte[1 << 20];
        while (!batch.isFull() && batch.rows() < 3000) {
            ((TextColumn) batch.column(0)).append(value, 0, value.length);
            batch.addRows(1);
        }

        assertThat(batch.rows()).isLessThanOrEqualTo(32);
        batch.truncate(0);
        assertThat(batch.isFull()).isFalse();
    }

    private static void change(Column column, ColumnType type, List<Object> expected, Random random) {
        int row = random.nextInt(expected.size() + 1);
        switch (random.nextInt(12)) {
            case 0, 1 -> {
                int kept = random.nextInt(4) == 0 ? 0 : row;
                column.truncate(kept);
                expected.subList(kept, expected.size()).clear();
            }
            case 2, 3, 4 -> {
                BitSet removed = new BitSet();
                double share = random.nextDouble();
                for (int i = expected.size() - 1; i >= row; i--) {
                    if (random.nextDouble() < share) {
                        removed.set(i - row);
                        expected.remove(i);
                    }
                }
                column.remove(row, removed);
            }
            case 5 -> {
                Column source = Values.column(type, expected.subList(row, expected.size()));
                // A copy of coded text is appended by its codes, which an emptied column must learn anew.
                Column from = source instanceof TextColumn text && random.nextBoolean() ? text.copy() : source;
                int kept = random.nextBoolean() ? 0 : column.size();
                column.appendRows(from, 0, from.size());
                column.truncate(kept);
                expected.subList(kept, expected.size()).clear();
                column.appendRows(from, 0, from.size());
                expected.addAll(Values.of(source, type));
            }
            case 6 -> {
                if (column instanceof TextColumn text && random.nextInt(4) == 0) {
                    text.turnPlain();
                }
            }
            default -> {
                for (int count = random.nextInt(70); count > 0; count--) {
                    Object value = Values.random(type, random);
                    Values.append(column, type, value);
                    expected.add(value);
                }
            }
        }
    }
}
