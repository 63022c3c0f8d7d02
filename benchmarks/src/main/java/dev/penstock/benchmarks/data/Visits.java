package dev.penstock.benchmarks.data;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded visits to a shop's pages, as JSON Lines: 12 keys, one of them an object, and about 290 bytes a row. */
public final class Visits implements Rows {
    private static final List<Field> FIELDS = List.of(
            new Field("id", Field.Type.BIGINT),
            new Field("happened", Field.Type.TIMESTAMP),
            new Field("visitor", Field.Type.BIGINT),
            new Field("visit", Field.Type.VARCHAR),
            new Field("kind", Field.Type.VARCHAR),
            new Field("page", Field.Type.VARCHAR),
            new Field("referrer", Field.Type.VARCHAR),
            new Field("country", Field.Type.VARCHAR),
            new Field("amount", Field.Type.DOUBLE),
            new Field("millis", Field.Type.BIGINT),
            new Field("signed_in", Field.Type.BOOLEAN),
            new Field("device.os", Field.Type.VARCHAR),
            new Field("device.browser", Field.Type.VARCHAR),
            new Field("device.width", Field.Type.BIGINT));
    private static final List<String> KINDS =
            List.of("view", "view", "view", "click", "search", "add_to_cart", "purchase");
    private static final List<String> AISLES = List.of("garden", "kitchen", "books", "toys", "lighting", "tools");
    private static final List<String> REFERRERS =
            List.of("null", "\"https://search.example/\"", "\"https://news.example/offers\"", "\"newsletter\"");
    private static final List<String> COUNTRIES = List.of("US", "DE", "GB", "FR", "BR", "IN", "JP", "CA", "ES", "NG");
    private static final List<String> SYSTEMS = List.of("Android", "iOS", "Windows", "macOS", "Linux");
    private static final List<String> BROWSERS = List.of("Chrome", "Safari", "Firefox", "Edge");
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSS");

    private final SplittableRandom random = Seed.random(8471);
    private LocalDateTime clock = LocalDateTime.of(2026, 1, 1, 0, 0);
    private long id = 1_000_000_000;

    @Override
    public DataSet.Format format() {
        return DataSet.Format.JSON;
    }

    @Override
    public List<Field> fields() {
        return FIELDS;
    }

    @Override
    public String next() {
        clock = clock.plus(Duration.ofMillis(random.nextInt(400)));
        return "{\"id\":" + id++ + ",\"happened\":\"" + TIMESTAMP.format(clock) + "\",\"visitor\":"
                + random.nextInt(2_000_000)
                + ",\"visit\":\"" + Long.toHexString(random.nextLong()) + "\",\"kind\":\"" + pick(KINDS)
                + "\",\"page\":\"/shop/" + pick(AISLES) + "/item-" + (int) (random.nextExponential() * 300)
                + "\",\"referrer\":" + pick(REFERRERS) + ",\"country\":\"" + pick(COUNTRIES)
                + "\",\"amount\":" + random.nextInt(50_000) / 100.0 + ",\"millis\":" + random.nextInt(5000)
                + ",\"signed_in\":" + random.nextBoolean() + ",\"device\":{\"os\":\"" + pick(SYSTEMS)
                + "\",\"browser\":\"" + pick(BROWSERS) + "\",\"width\":" + 120 * random.nextInt(3, 22) + "}}\n";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
