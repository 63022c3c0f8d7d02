package dev.penstock.soak.rig;

import java.nio.file.Path;

/** Rigs that run this checkout's launcher. */
public final class TestRigs {
    private TestRigs() {}

    public static Rig in(Path folder) {
        return new Rig(
                Path.of("../../bin/penstock").toAbsolutePath(),
                folder,
                System.err::println,
                new Report(System.out::println));
    }
}
