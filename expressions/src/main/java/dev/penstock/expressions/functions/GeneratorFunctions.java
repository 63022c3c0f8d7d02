package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Real;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Functions that make up values: random numbers and sequence numbers. */
final class GeneratorFunctions {
    private GeneratorFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("RANDOM", 0, 1, call -> {
            if (call.size() > 0) {
                throw SqlException.invalid(
                        "RANDOM takes no seed here, since rows are computed in no set order. Leave it out.");
            }
            return Calls.ofLong(
                            INT, List.of(), row -> ThreadLocalRandom.current().nextLong())
                    .asVolatile();
        });
        for (int bytes : new int[] {1, 2, 4, 8}) {
            registry.define(
                    "SEQ" + bytes, 0, 1, call -> sequence(bytes * Byte.SIZE, call.literalNumberOr(0, 0, 1, 0) == 1));
        }
        registry.define("UNIFORM", 3, 3, GeneratorFunctions::uniform);
    }

    /** Counts from 0. After the highest signed number of that many bits it goes on at 0, or if signed, at the lowest. */
    private static Term sequence(int bits, boolean signed) {
        AtomicLong next = new AtomicLong();
        int unused = Long.SIZE - bits;
        return Calls.ofLong(INT, List.of(), row -> {
                    long count = next.getAndIncrement();
                    return signed ? (count << unused) >> unused : count & (Long.MAX_VALUE >> unused);
                })
                .asVolatile();
    }

    /** A number from min to max, both included, in their common type. The same third argument gives the same number. */
    private static Term uniform(Arguments call) {
        List<Term> bounds = Coercions.unify(List.of(call.number(0), call.number(1)), call.zone());
        if (!bounds.stream().allMatch(Term::isConstant)) {
            throw SqlException.invalid("The minimum and the maximum of UNIFORM must be constants.");
        }
        ColumnType type = bounds.get(0).type();
        return Calls.map(TypeRules.widest(type), List.of(bounds.get(0), bounds.get(1), call.whole(2)), row -> {
            if (Comparisons.orderOf(type).compare(row, 0, 1) > 0) {
                throw row.refuse(0, "is a minimum above the maximum. Swap the first two arguments of UNIFORM.");
            }
            BigDecimal fraction = new BigDecimal(new SplittableRandom(row.whole(2)).nextDouble());
            BigDecimal span = row.decimal(1).subtract(row.decimal(0));
            if (type instanceof Real) {
                return row.decimal(0).add(span.multiply(fraction));
            }
            int scale = TypeRules.scale(type);
            return row.decimal(0)
                    .add(span.add(BigDecimal.valueOf(1, scale))
                            .multiply(fraction)
                            .setScale(scale, RoundingMode.FLOOR));
        });
    }
}
