package dev.penstock.soak.crashes;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.soak.rig.Rig;
import dev.penstock.soak.traffic.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;

/** Java options for daemons that live for seconds, and would otherwise spend most of a run on starting. */
public final class QuickStart {
    public static final String NO_OPTIMISER =
            "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    private QuickStart() {}

    /** Has a daemon load some files and archive the classes that it used, which halves the next one's start. */
    public static String withClassArchive(Rig rig) throws IOException, InterruptedException, ExecutionException {
        Path archive = rig.folder().resolve("classes.jsa");
        Rig unseen = new Rig(rig.launcher(), rig.folder(), line -> {}, new Report(line -> {}));
        try (var traffic = new Traffic(unseen.report(), new SplittableRandom(1));
                var node =
                        new Node(unseen, traffic.config("1s"), NO_OPTIMISER + " -XX:ArchiveClassesAtExit=" + archive)) {
            for (int round = 0; round < 10; round++) {
                traffic.uploader().sendRound();
            }
            traffic.settle(node.daemon());
            node.daemon().close();
        }
        return NO_OPTIMISER + " -XX:SharedArchiveFile=" + archive;
    }
}
