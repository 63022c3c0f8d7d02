package dev.penstock.soak.steady;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.soak.rig.Report;
import dev.penstock.testdaemon.ProcessUsage;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GaugeTest {
    @Test
    void aSlowLeakIsAFault() {
        assertThat(faultsOf(sample -> 40 + sample / 4)).containsExactly("Open files: grew from 47 to 52.");
    }

    @Test
    void aWarmUpAndPeaksAreNot() {
        assertThat(faultsOf(sample -> sample % 7 == 0 ? 200 : 2 * Math.min(sample, 20)))
                .isEmpty();
    }

    private static List<String> faultsOf(IntToLongFunction openFiles) {
        var report = new Report(line -> {});
        List<Gauge.Sample> samples = IntStream.range(0, 60)
                .mapToObj(sample -> new Gauge.Sample(new ProcessUsage(0, 0, 0, openFiles.applyAsLong(sample), 0), 0))
                .toList();
        Gauge.OPEN_FILES.requireFlat(samples, report);
        return report.faults();
    }
}
