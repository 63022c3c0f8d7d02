package dev.penstock.benchmarks.data;

import java.util.SplittableRandom;

/** The seed of all data. Set the variable BENCHMARK_SEED to check a result on rows that nothing was tuned on. */
public final class Seed {
    public static final long VALUE = Long.parseLong(System.getenv().getOrDefault("BENCHMARK_SEED", "0"));

    private Seed() {}

    /** Each generator has a number of its own, so that no two give the same values. */
    static SplittableRandom random(int generator) {
        return new SplittableRandom(VALUE << 16 | generator);
    }
}
