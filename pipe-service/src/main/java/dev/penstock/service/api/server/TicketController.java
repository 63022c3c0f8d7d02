package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.Ticket;
import dev.penstock.service.api.drivers.Tickets;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.transfers.RemoteTransfers;
import dev.penstock.service.statements.transfers.StageFiles;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The presigned URLs of a driver's PUT and GET. {@link LoginFilter} has checked the ticket, and found its user. */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class TicketController {
    static final String ATTRIBUTE = Ticket.class.getName();

    private static final Logger LOG = LoggerFactory.getLogger(TicketController.class);

    private final Backend backend;
    private final IncomingBodies bodies;

    TicketController(Backend backend, IncomingBodies bodies) {
        this.bodies = bodies;
        this.backend = backend;
    }

    /** Node's driver tries this with the URL of an upload, and goes on if it is refused. */
    @Get(value = Tickets.PATH, produces = MediaType.ALL)
    HttpResponse<?> download(HttpRequest<?> http) {
        Ticket ticket = http.getAttribute(ATTRIBUTE, Ticket.class).orElseThrow();
        return ticket.deed() != Ticket.Deed.DOWNLOAD
                ? forbidden("an upload")
                : Replies.attempt(() -> Replies.download(files(http).download(ticket.file())));
    }

    @Put(value = Tickets.PATH, consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> upload(HttpRequest<?> http) {
        Ticket ticket = http.getAttribute(ATTRIBUTE, Ticket.class).orElseThrow();
        if (ticket.deed() == Ticket.Deed.DOWNLOAD) {
            return forbidden("a download");
        }
        return Replies.attempt(() -> {
            try (InputStream body = bodies.upload(http)) {
                String sha256 = http.getHeaders().get("x-goog-meta-sfc-digest");
                if (new RemoteTransfers(files(http))
                        .store(ticket.file(), ticket.deed() == Ticket.Deed.OVERWRITE, body, sha256)) {
                    return HttpResponse.ok();
                }
            }
            String refusal = ticket.file().location() + " exists with other content. OVERWRITE = TRUE replaces it.";
            // Drivers do not show it.
            LOG.warn("A PUT by {} was refused: {}", Caller.of(http).user().name(), refusal);
            return Replies.failure(HttpStatus.CONFLICT, OpenStage.failure(refusal));
        });
    }

    private StageFiles files(HttpRequest<?> http) {
        return backend.files().apply(Caller.of(http).user());
    }

    private static HttpResponse<?> forbidden(String purpose) {
        return Replies.failure(HttpStatus.FORBIDDEN, OpenStage.failure("This URL is for " + purpose + " alone."));
    }
}
