package dev.penstock.notifier.envelope;

import static dev.penstock.notifier.envelope.EventFields.either;
import static dev.penstock.notifier.envelope.EventFields.requiredText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.notifier.delivery.Delivery;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses an Azure Event Grid event, in the Event Grid or the CloudEvents schema. */
final class AzureEvents {
    /** The API calls that complete a blob. Others, such as CreateFile and SftpCreate, create an empty one. */
    private static final Set<String> FINISHING_CALLS =
            Set.of("PutBlob", "PutBlockList", "CopyBlob", "FlushWithClose", "SftpCommit");

    private static final int MAX_NAME_CHARACTERS = 1024;

    private static final Pattern SUBJECT =
            Pattern.compile("/blobServices/default/containers/([$\\w-]{1,63})/blobs/(.+)", Pattern.DOTALL);

    /** A write through the Data Lake API names the account's "dfs" host, where a stage names its "blob" host. */
    private static final Pattern ACCOUNT_HOST =
            Pattern.compile("https?://(\\w{3,24}(?:\\.z\\d{1,3})?)\\.(?:blob|dfs)\\.([\\w.-]{1,200})[:/]");

    private AzureEvents() {}

    static boolean isEventGrid(JsonNode event) {
        return type(event).startsWith("Microsoft.");
    }

    static Delivery read(JsonNode event) throws MalformedEventException {
        if (!isEventGrid(event)) {
            throw new MalformedEventException("Its type does not start with Microsoft, so it is not from Event Grid.");
        }
        return switch (type(event)) {
            case "Microsoft.Storage.BlobCreated" ->
                FINISHING_CALLS.contains(requiredText(event, "/data/api"))
                        ? arrival(event, "/data/url")
                        : EventFields.OTHER_EVENT;
            case "Microsoft.Storage.BlobRenamed" -> arrival(event, "/data/destinationUrl");
            case "Microsoft.Storage.BlobTierChanged" ->
                leftArchive(event.path("data")) ? arrival(event, "/data/url") : EventFields.OTHER_EVENT;
            default -> EventFields.OTHER_EVENT;
        };
    }

    /** Whether a tier change rehydrated the blob. Older events name no tier, and count: a duplicate is harmless. */
    private static boolean leftArchive(JsonNode change) {
        return change.path("previousTier").asText("Archive").equals("Archive")
                && !change.path("accessTier").asText().equals("Archive");
    }

    private static String blobName(String written) throws MalformedEventException {
        String name = KeyEncoding.RAW.decodeAnyLength(written);
        if (name.codePointCount(0, name.length()) > MAX_NAME_CHARACTERS) {
            throw new MalformedEventException(
                    "The name is longer than the limit of " + MAX_NAME_CHARACTERS + " characters.");
        }
        return name;
    }

    /** Takes the blob's name from the subject, which is not URL-encoded, and only the account from the URL. */
    private static Delivery arrival(JsonNode event, String urlPointer) throws MalformedEventException {
        Matcher blob = SUBJECT.matcher(requiredText(event, "/subject"));
        if (!blob.matches()) {
            throw new MalformedEventException("Its subject does not name a container and a blob.");
        }
        Matcher host = ACCOUNT_HOST.matcher(requiredText(event, urlPointer));
        if (!host.lookingAt()) {
            throw new MalformedEventException("Its URL does not name a storage account.");
        }
        return EventFields.arrival(
                "azure://" + host.group(1) + ".blob." + host.group(2) + "/" + blob.group(1) + "/"
                        + blobName(blob.group(2)),
                event.at("/data/contentLength"),
                event.at("/data/eTag").asText(""),
                either(event, "eventTime", "time"));
    }

    private static String type(JsonNode event) {
        return either(event, "eventType", "type").asText();
    }
}
