package dev.penstock.service.api.server;

import dev.penstock.service.api.drivers.Ticket;
import dev.penstock.service.api.drivers.TicketSigner;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.service.statements.transfers.DriverTransfers;
import dev.penstock.service.statements.transfers.StageAddress;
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

/**
 * The HTTP endpoints behind the presigned URLs of a driver's PUT and GET. {@link LoginFilter} has already verified the
 * ticket.
 */
@Controller
@ExecuteOn(TaskExecutors.IO)
final class TicketController {
    static final String ATTRIBUTE = Ticket.class.getName();

    private static final Logger LOG = LoggerFactory.getLogger(TicketController.class);

    private final ApiServices services;
    private final BodyReceiver bodies;

    TicketController(ApiServices services, BodyReceiver bodies) {
        this.bodies = bodies;
        this.services = services;
    }

    /** Node's driver also calls this with an upload's URL, and carries on when it is refused. */
    @Get(value = TicketSigner.PATH, produces = MediaType.ALL)
    HttpResponse<?> download(HttpRequest<?> http) {
        Ticket ticket = http.getAttribute(ATTRIBUTE, Ticket.class).orElseThrow();
        return ticket.action() != Ticket.Action.DOWNLOAD
                ? forbidden("an upload")
                : Replies.attempt(() -> Replies.download(files(http).download(fileOf(ticket))));
    }

    @Put(value = TicketSigner.PATH, consumes = MediaType.ALL, produces = MediaType.ALL)
    HttpResponse<?> upload(HttpRequest<?> http) {
        Ticket ticket = http.getAttribute(ATTRIBUTE, Ticket.class).orElseThrow();
        if (ticket.action() == Ticket.Action.DOWNLOAD) {
            return forbidden("a download");
        }
        return Replies.attempt(() -> {
            try (InputStream body = bodies.upload(http)) {
                String sha256 = http.getHeaders().get("x-goog-meta-sfc-digest");
                if (new DriverTransfers(files(http))
                        .store(fileOf(ticket), ticket.action() == Ticket.Action.OVERWRITE, body, sha256)) {
                    return HttpResponse.ok();
                }
            }
            String refusal = ticket.file().location() + " exists with other content. OVERWRITE = TRUE replaces it.";
            // Logged, because drivers do not show the response's message.
            LOG.warn("A PUT by {} was refused: {}", Caller.of(http).user().name(), refusal);
            return Replies.failure(HttpStatus.CONFLICT, OpenStage.failure(refusal));
        });
    }

    private StageAddress fileOf(Ticket ticket) {
        return ticket.file().seenBy(services.sessions().find(ticket.session()).session());
    }

    private StageFiles files(HttpRequest<?> http) {
        return services.files().apply(Caller.of(http).user());
    }

    private static HttpResponse<?> forbidden(String purpose) {
        return Replies.failure(HttpStatus.FORBIDDEN, OpenStage.failure("This URL is for " + purpose + " alone."));
    }
}
