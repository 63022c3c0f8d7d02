package dev.penstock.service.statements.transfers;

import dev.penstock.expressions.names.Options;

/** Reads the PARALLEL option of PUT and GET: how many files are transferred at once. */
final class Parallelism {
    private Parallelism() {}

    static int read(Options options, int byDefault) {
        return options.parsed("PARALLEL", text -> {
                    if (!text.matches("[1-9][0-9]?")) {
                        throw new IllegalArgumentException("It takes a whole number from 1 to 99.");
                    }
                    return Integer.valueOf(text);
                })
                .orElse(byDefault);
    }
}
