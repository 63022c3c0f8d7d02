package dev.penstock.soak.rig;

import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where a run takes place.
 *
 * @param launcher {@code bin/penstock}
 * @param folder for all that the run writes
 * @param log takes each line that a daemon prints
 */
public record Rig(Path launcher, Path folder, Consumer<String> log, Report report) {}
