package dev.penstock.testservers;

import java.util.regex.Pattern;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Unlike S3, S3Proxy lists an object that is still being uploaded, under its key with a UUID after it. This does not. */
final class WholeObjects extends ForwardingBlobStore {
    private static final Pattern UNFINISHED =
            Pattern.compile("(?s).+-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    WholeObjects(BlobStore store) {
        super(store);
    }

    @Override
    public ListObjectsV2Response list(ListObjectsV2Request request) {
        ListObjectsV2Response page = super.list(request);
        return page.toBuilder()
                .contents(page.contents().stream()
                        .filter(object -> !UNFINISHED.matcher(object.key()).matches())
                        .toList())
                .build();
    }
}
