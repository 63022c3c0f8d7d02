package dev.penstock.soak.ledger;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.rig.Report;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The files written for a table to which each version adds its rows. Every version must end up there whole and once,
 * except that one which its own writer overwrote may be absent. Thread-safe.
 */
public final class VersionLedger {
    private record Id(int file, int version) {}

    /** The end of a run, in rows. A row that is cut short counts only as that. */
    public record Balance(long rows, long lost, long doubled, long cutShort) {}

    private final Map<Id, DataFile> written = new HashMap<>();
    private final Set<Id> overwritten = new HashSet<>();

    public synchronized void record(DataFile file) {
        written.put(new Id(file.id(), file.version()), file);
    }

    public synchronized void recordOverwrite(int file, int version) {
        overwritten.add(new Id(file, version));
    }

    /** Judges the whole table. */
    public synchronized Balance settle(List<Sighting> table, Report report) {
        Map<Id, DataFile> unseen = new HashMap<>(written);
        long lost = 0;
        long doubled = 0;
        long cutShort = 0;
        for (Sighting seen : table) {
            DataFile file = unseen.remove(new Id(seen.file(), seen.version()));
            if (file == null) {
                report.fault("The table has rows that were never written: " + seen);
                cutShort += seen.rows();
            } else if (!seen.equals(Sighting.whole(file))) {
                report.fault("The table has " + seen + " of " + file);
                lost += Math.max(0, file.rows() - seen.distinctLines());
                doubled += seen.rows() - seen.distinctLines();
                cutShort += Long.signum(seen.rows() * file.padding() - seen.padding());
            }
        }
        unseen.keySet().removeAll(overwritten);
        for (DataFile file : unseen.values()) {
            report.fault("The table lacks " + file);
            lost += file.rows();
        }
        return new Balance(table.stream().mapToLong(Sighting::rows).sum(), lost, doubled, cutShort);
    }
}
