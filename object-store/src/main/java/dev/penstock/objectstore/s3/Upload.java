package dev.penstock.objectstore.s3;

import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import dev.penstock.objectstore.transfer.AllOrNothingWriter;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** Holds at most one part in memory. An object that fits in it takes a single PUT; others a multipart upload. */
final class Upload extends AllOrNothingWriter {
    private static final int PART_BYTES = 8 * 1024 * 1024;
    private static final int MAX_PARTS = 10_000;

    private final Bucket bucket;
    private final String key;
    private final List<CompletedPart> parts = new ArrayList<>();
    private byte[] part = new byte[0];
    private int partLength;
    private @Nullable String uploadId;

    Upload(Bucket bucket, String key) {
        super(bucket.locate(key));
        this.bucket = bucket;
        this.key = key;
    }

    @Override
    protected void append(byte[] source, int offset, int length) throws ObjectStoreException {
        int copied = 0;
        while (copied < length) {
            if (partLength == PART_BYTES) {
                sendPart();
            }
            int slice = Math.min(length - copied, PART_BYTES - partLength);
            if (partLength + slice > part.length) {
                part = Arrays.copyOf(part, Math.min(PART_BYTES, Math.max(partLength + slice, 2 * part.length)));
            }
            System.arraycopy(source, offset + copied, part, partLength, slice);
            partLength += slice;
            copied += slice;
        }
    }

    @Override
    protected void commit() throws ObjectStoreException {
        if (uploadId == null) {
            bucket.change(
                    key,
                    client -> client.putObject(put -> put.bucket(bucket.name()).key(key), partAsBody()));
            return;
        }
        sendPart();
        bucket.change(
                key,
                client -> client.completeMultipartUpload(complete -> complete.bucket(bucket.name())
                        .key(key)
                        .uploadId(uploadId)
                        .multipartUpload(upload -> upload.parts(parts))));
    }

    @Override
    protected void discard() throws ObjectStoreException {
        if (uploadId == null) {
            return;
        }
        // The SDK sends nothing from an interrupted thread, and parts left behind are billed.
        boolean interrupted = Thread.interrupted();
        try {
            bucket.change(
                    key,
                    client -> client.abortMultipartUpload(
                            abort -> abort.bucket(bucket.name()).key(key).uploadId(uploadId)));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void sendPart() throws ObjectStoreException {
        if (parts.size() == MAX_PARTS) {
            throw new Unavailable("Cannot write " + location + ": an object is at most 10,000 parts of 8 MiB.", null);
        }
        if (uploadId == null) {
            uploadId = bucket.change(
                            key,
                            client -> client.createMultipartUpload(
                                    create -> create.bucket(bucket.name()).key(key)))
                    .uploadId();
        }
        UploadPartRequest request = UploadPartRequest.builder()
                .bucket(bucket.name())
                .key(key)
                .uploadId(uploadId)
                .partNumber(parts.size() + 1)
                .build();
        String etag = bucket.change(key, client -> client.uploadPart(request, partAsBody()))
                .eTag();
        parts.add(CompletedPart.builder()
                .partNumber(request.partNumber())
                .eTag(etag)
                .build());
        partLength = 0;
    }

    /** Unlike {@link RequestBody#fromBytes}, this makes no copy. */
    private RequestBody partAsBody() {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(part, 0, partLength), partLength, "application/octet-stream");
    }
}
