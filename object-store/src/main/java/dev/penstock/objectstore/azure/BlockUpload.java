package dev.penstock.objectstore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.transfer.PartWriter;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Uploads a block blob: with one Put Blob if it is small, otherwise with Put Block and Put Block List. */
final class BlockUpload extends PartWriter {
    private final ContainerClient container;
    private final Map<Integer, String> blockIds = new ConcurrentSkipListMap<>();

    BlockUpload(ContainerClient container, String key) {
        super(container.locate(key));
        this.container = container;
    }

    @Override
    protected void sendWhole(RequestBody content, @Nullable String ifNoneMatch) throws ObjectStoreException {
        container.change(location.key(), put(ifNoneMatch).putHeader("x-ms-blob-type", "BlockBlob"), content);
    }

    /** Does nothing: Azure takes blocks with no upload to begin. */
    @Override
    protected void beginParts() {}

    /** Block ids are random, because concurrent writers of a blob share its uncommitted blocks. */
    @Override
    protected void sendPart(int number, RequestBody content) throws ObjectStoreException {
        String id =
                Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
        container.change(
                location.key(),
                put(null).putRawQueryParameter("comp", "block").putRawQueryParameter("blockid", id),
                content);
        blockIds.put(number, id);
    }

    @Override
    protected void joinParts(@Nullable String ifNoneMatch) throws ObjectStoreException {
        String list = blockIds.values().stream()
                .map(id -> "<Latest>" + id + "</Latest>")
                .collect(Collectors.joining(
                        "", "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>", "</BlockList>"));
        container.change(
                location.key(),
                put(ifNoneMatch).putRawQueryParameter("comp", "blocklist"),
                RequestBody.fromString(list));
    }

    /** Does nothing: Azure has no abort call. Uncommitted blocks are invisible, and expire after a week. */
    @Override
    protected void abortParts() {}

    private SdkHttpRequest.Builder put(@Nullable String ifNoneMatch) throws ObjectStoreException {
        SdkHttpRequest.Builder request = container.request(SdkHttpMethod.PUT, location.key());
        return ifNoneMatch == null ? request : request.putHeader("If-None-Match", ifNoneMatch);
    }
}
