package dev.penstock.service.cluster;

import dev.penstock.service.fixture.Bucket;
import dev.penstock.testservers.PostgresServer;
import dev.penstock.testservers.S3Server;
import java.util.List;

/** A new database and a new bucket, as a config names them. */
final class SharedStore {
    final Bucket bucket = new Bucket();
    final String catalog = PostgresServer.shared().newCatalog("3s");
    final String warehouse = "warehouse: {url: 's3://%s/lake', region: %s, endpoint: '%s'}\n"
            .formatted(bucket.name, S3Server.REGION, S3Server.shared().endpoint());
    final String both = catalog + warehouse;

    List<String> keys(String prefix) {
        return S3Server.shared()
                .client()
                .listObjectsV2(list -> list.bucket(bucket.name).prefix("lake/" + prefix))
                .contents()
                .stream()
                .map(object -> object.key())
                .filter(key -> !key.endsWith("/"))
                .toList();
    }
}
