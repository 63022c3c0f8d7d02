package dev.penstock.benchmarks.data;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded bicycle trips between 900 stations: 15 columns, about 170 bytes a row, with some quotes and NULLs. */
public final class Trips implements Rows {
    private static final List<Field> FIELDS = List.of(
            new Field("duration", Field.Type.BIGINT),
            new Field("started", Field.Type.TIMESTAMP),
            new Field("stopped", Field.Type.TIMESTAMP),
            new Field("start_id", Field.Type.BIGINT),
            new Field("start_name", Field.Type.VARCHAR),
            new Field("start_latitude", Field.Type.DOUBLE),
            new Field("start_longitude", Field.Type.DOUBLE),
            new Field("end_id", Field.Type.BIGINT),
            new Field("end_name", Field.Type.VARCHAR),
            new Field("end_latitude", Field.Type.DOUBLE),
            new Field("end_longitude", Field.Type.DOUBLE),
            new Field("bike_id", Field.Type.BIGINT),
            new Field("rider", Field.Type.VARCHAR),
            new Field("birth_year", Field.Type.BIGINT),
            new Field("gender", Field.Type.BIGINT));

    private static final int STATIONS = 900;
    private static final List<String> NAMES = List.of(
            "Alder",
            "Brewery",
            "Canal",
            "Dock",
            "Elm",
            "Foundry",
            "Granary",
            "Harbour",
            "Ironworks",
            "Juniper",
            "Kiln",
            "Lighthouse");
    private static final List<String> KINDS = List.of("St", "Ave", "Road", "Square", "Park");
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

    private final SplittableRandom random = Seed.random(8470);
    private final List<String> stations =
            IntStream.range(0, STATIONS).mapToObj(this::station).toList();
    private final Flaw flaw;
    private LocalDateTime clock = LocalDateTime.of(2026, 1, 1, 0, 0);

    public enum Flaw {
        NONE,
        /** Durations end in a unit, and bicycles' numbers start with a letter. */
        UNITS,
        /** One row in a hundred has a word for its bicycle's number. */
        BAD_ROWS
    }

    public Trips(Flaw flaw) {
        this.flaw = flaw;
    }

    @Override
    public DataSet.Format format() {
        return DataSet.Format.CSV;
    }

    @Override
    public List<Field> fields() {
        return FIELDS.stream()
                .map(field -> new Field(field.name(), field.type(), noise(field.name())))
                .toList();
    }

    @Override
    public String next() {
        clock = clock.plusSeconds(random.nextInt(12));
        int duration = 60 + (int) (random.nextExponential() * 800);
        boolean member = random.nextInt(100) < 85;
        String bike = noise("bike_id") + random.nextInt(14_000, 36_000);
        boolean bad = flaw == Flaw.BAD_ROWS && random.nextInt(100) == 0;
        return duration + noise("duration") + "," + TIMESTAMP.format(clock) + ","
                + TIMESTAMP.format(clock.plusSeconds(duration)) + ","
                + pick(stations) + "," + pick(stations) + "," + (bad ? "unknown" : bike) + ","
                + (member ? "Subscriber," + random.nextInt(1945, 2008) : "Customer,") + "," + random.nextInt(3) + "\n";
    }

    private String noise(String field) {
        return flaw != Flaw.UNITS
                ? ""
                : switch (field) {
                    case "duration" -> "s";
                    case "bike_id" -> "B-";
                    default -> "";
                };
    }

    private String station(int number) {
        String name = pick(NAMES) + " " + pick(KINDS) + " & " + (1 + number / 5) + " " + KINDS.get(number % 5);
        return String.format(
                Locale.ROOT,
                "%d,%s,%.8f,%.8f",
                72 + 4 * number,
                random.nextInt(50) == 0 ? "\"" + name + ", North\"" : name,
                random.nextDouble(40.65, 40.85),
                random.nextDouble(-74.05, -73.85));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
