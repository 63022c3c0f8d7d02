package dev.penstock.soak.traffic;

import dev.penstock.soak.ledger.IdRange;
import dev.penstock.soak.ledger.Ledger;
import dev.penstock.soak.ledger.Sighting;
import dev.penstock.testdaemon.DaemonProcess;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/** Queries the table while files load, and has the ledger judge every answer. */
public final class TableReader {
    private static final int FILES_PER_LOOK_BACK = 1000;

    private final Ledger ledger;
    private final RandomGenerator random;
    private final AtomicLong answers = new AtomicLong();
    private final AtomicLong filesChecked = new AtomicLong();

    public TableReader(Ledger ledger, RandomGenerator random) {
        this.ledger = ledger;
        this.random = random;
    }

    /** Mostly looks at the files that are arriving, and now and then at older ones, which compaction moves. */
    public void look(DaemonProcess daemon) throws IOException, InterruptedException {
        int start = random.nextInt(ledger.end() + 1);
        IdRange files = random.nextInt(4) == 0
                ? new IdRange(start, start + FILES_PER_LOOK_BACK)
                : new IdRange(Math.max(0, ledger.firstAwaited() - Uploader.FILES_PER_ROUND), Integer.MAX_VALUE);
        List<Sighting> answer = ask(daemon, files);
        ledger.judge(files, answer);
        answers.incrementAndGet();
        filesChecked.addAndGet(answer.size());
    }

    public long answers() {
        return answers.get();
    }

    public long filesChecked() {
        return filesChecked.get();
    }

    static List<Sighting> ask(DaemonProcess daemon, IdRange files) throws IOException, InterruptedException {
        return daemon.sql(Sighting.query("readings", files)).stream()
                .map(Sighting::of)
                .toList();
    }
}
