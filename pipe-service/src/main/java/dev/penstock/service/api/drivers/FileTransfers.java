package dev.penstock.service.api.drivers;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.transfers.RemoteTransfers;
import dev.penstock.service.statements.transfers.StageAddress;
import dev.penstock.service.statements.transfers.StageFiles;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.io.IOException;
import java.util.function.Function;

/**
 * Tells a driver how to carry out a PUT or a GET. The stage passes for a GCS bucket that is reached by presigned URLs,
 * which is the one way in which every driver sends a file wherever it is told to.
 */
public record FileTransfers(Function<User, StageFiles> files, Tickets tickets) {
    /** The URLs of all are in one reply. */
    private static final int MAX_DOWNLOADS = 10_000;

    ObjectNode instructions(Client client, Statement transfer) throws IOException {
        RemoteTransfers remote = new RemoteTransfers(files.apply(client.user()));
        ObjectNode data = Envelope.data().putNull("encryptionMaterial");
        // A driver that lacked both a URL and an end point would turn to Google's host.
        ObjectNode stage = data.putObject("stageInfo")
                .put("locationType", "GCS")
                .put("location", "penstock/")
                .put("region", "")
                .put("endPoint", client.origin().getRawAuthority())
                .put("isClientSideEncrypted", false);
        stage.putObject("creds");
        ArrayNode sources = data.putArray("src_locations");

        if (transfer instanceof Statement.Put put) {
            Statement.Put named = client.isGo()
                    ? new Statement.Put(GoDriver.fileName(put.localPath()), put.target(), put.options())
                    : put;
            RemoteTransfers.Upload upload = remote.plan(named, client.session().namespace());
            sources.add(put.localPath());
            stage.put(
                    "presignedUrl",
                    url(client, upload.overwrite() ? Ticket.Deed.OVERWRITE : Ticket.Deed.UPLOAD, upload.file()));
            return data.put("command", "UPLOAD")
                    .put("parallel", upload.parallel())
                    .put("overwrite", upload.overwrite())
                    .put("autoCompress", upload.autoCompress())
                    .put("sourceCompression", upload.sourceCompression());
        }
        Statement.Get get = (Statement.Get) transfer;
        RemoteTransfers.Download download = remote.plan(get, client.session().namespace());
        if (download.files().size() > MAX_DOWNLOADS) {
            throw SqlException.invalid(
                    "More than 10,000 files match, which is the limit for a driver's GET. Narrow the path, or add a PATTERN.");
        }
        ArrayNode urls = data.putArray("presignedUrls");
        for (RemoteTransfers.Wanted wanted : download.files()) {
            sources.add(wanted.path());
            urls.add(url(client, Ticket.Deed.DOWNLOAD, wanted.file()));
        }
        return data.put("command", "DOWNLOAD")
                .put("parallel", download.parallel())
                .put("localLocation", get.localFolder());
    }

    private String url(Client client, Ticket.Deed deed, StageAddress file) {
        return client.origin() + Tickets.PATH + "?" + Tickets.PARAMETER + "="
                + tickets.sign(new Ticket(client.login().number(), deed, file));
    }
}
