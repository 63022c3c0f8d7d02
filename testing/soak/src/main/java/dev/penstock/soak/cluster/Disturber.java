package dev.penstock.soak.cluster;

import dev.penstock.soak.rig.Node;
import dev.penstock.soak.rig.Report;
import dev.penstock.testservers.OwnPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Brings each kind of fault upon a cluster in turn. */
final class Disturber {
    static final Duration LEASE = Duration.ofSeconds(3);

    /** By then the others have surely found that a lease has run out, and chosen a leader who deals with it. */
    private static final Duration FROZEN_FOR = LEASE.multipliedBy(2);

    private final List<Node> nodes;
    private final OwnPostgres postgres;
    private final LongSupplier takeovers;
    private final RandomGenerator random;
    private volatile @Nullable Node frozen;
    private int rounds;
    private int frozenWithWork;

    Disturber(List<Node> nodes, OwnPostgres postgres, LongSupplier takeovers, RandomGenerator random) {
        this.nodes = nodes;
        this.postgres = postgres;
        this.takeovers = takeovers;
        this.random = random;
    }

    boolean isFrozen(Node node) {
        return node.equals(frozen);
    }

    void round() throws IOException, InterruptedException, SQLException {
        freeze(busyNode());
        Node killed = busyNode();
        killed.kill();
        killed.start();
        killed.daemon().awaitListening();
        busyNode();
        if (rounds++ % 2 == 0) {
            postgres.restart();
        } else {
            postgres.crash();
        }
        // Whatever the faults left must be over, so that the next freeze alone accounts for a takeover.
        Thread.sleep(FROZEN_FOR.toMillis());
    }

    void report(Report report) {
        report.say(
                "Kills: %1$d. Freezes: %1$d, of which %2$d lost work to the others. PostgreSQL: %3$d restarts and %4$d crashes",
                rounds, frozenWithWork, (rounds + 1) / 2, rounds / 2);
        report.require(frozenWithWork >= rounds / 3, "Too few freezes hit a node that was writing.");
    }

    private void freeze(Node node) throws IOException, InterruptedException {
        long before = takeovers.getAsLong();
        frozen = node;
        node.daemon().freeze();
        Thread.sleep(FROZEN_FOR.toMillis());
        frozenWithWork += takeovers.getAsLong() > before ? 1 : 0;
        node.daemon().thaw();
        frozen = null;
    }

    /** One that is loading, if any soon is. */
    private Node busyNode() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + LEASE.toNanos();
        Node node;
        do {
            node = nodes.get(random.nextInt(nodes.size()));
        } while (node.daemon().metrics().sum("penstock_memory_reserved_bytes") == 0
                && deadline - System.nanoTime() > 0);
        return node;
    }
}
