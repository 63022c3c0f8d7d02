package dev.penstock.soak.crashes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.TestRigs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class CrashesTest {
    @Test
    void everyFileLoadsOnceAndWholeThroughKillsAndCuts(@TempDir Path folder) throws Exception {
        Rig rig = TestRigs.in(folder);

        new Crashes(3, 300, false).run(rig, 1, QuickStart.NO_OPTIMISER);

        assertThat(rig.report().faults()).isEmpty();
        assertThat(ProcessHandle.current().descendants())
                .as("processes left behind")
                .isEmpty();
    }
}
