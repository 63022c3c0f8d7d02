package dev.penstock.soak.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.soak.crashes.QuickStart;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.rig.TestRigs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ThreeNodesTest {
    @Test
    void everyFileLoadsOnceThroughAFreezeAKillAndARestartOfPostgres(@TempDir Path folder) throws Exception {
        Rig rig = TestRigs.in(folder);

        new Cluster(500, 1).run(rig, 1, QuickStart.NO_OPTIMISER);

        assertThat(rig.report().faults()).isEmpty();
    }
}
