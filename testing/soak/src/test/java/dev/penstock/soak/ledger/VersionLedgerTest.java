package dev.penstock.soak.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.soak.files.DataFile;
import dev.penstock.soak.files.Feed;
import dev.penstock.soak.rig.Report;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VersionLedgerTest {
    @Test
    void countsRowsThatAreLostDoubledOrCutShortAndExcusesOnlyAnOverwrittenVersion() {
        var ledger = new VersionLedger();
        var report = new Report(line -> {});
        List<DataFile> versions = IntStream.rangeClosed(1, 5)
                .mapToObj(version -> new DataFile(7, version, Feed.CSV, false, 10, 20, false))
                .toList();
        versions.forEach(ledger::record);
        ledger.recordOverwrite(7, 5);
        Sighting second = Sighting.whole(versions.get(1));
        Sighting third = Sighting.whole(versions.get(2));

        VersionLedger.Balance balance = ledger.settle(
                List.of(
                        Sighting.whole(versions.get(0)),
                        new Sighting(7, 2, 20, 10, 2 * second.sumOfReadings(), 2 * second.padding()),
                        new Sighting(7, 3, 10, 10, third.sumOfReadings(), third.padding() - 4)),
                report);

        assertThat(balance).isEqualTo(new VersionLedger.Balance(40, 10, 10, 1));
        assertThat(report.faults()).hasSize(3);
    }
}
