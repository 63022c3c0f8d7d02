package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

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
    }
}
