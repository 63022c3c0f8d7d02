package dev.penstock.benchmarks.data;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded rows of the kinds that the trips and the visits lack. Nothing in them is in order, and little repeats. */
public final class Assorted implements Rows {
    public static final DateStyle DAY_FIRST = new DateStyle("DD/MM/YYYY HH24:MI:SS", "%d/%m/%Y %H:%M:%S");

    private static final List<String> STATES = List.of("draft", "sent", "paid", "overdue", "written off");
    private static final List<String> ALPHABETS = List.of(
            "αβγδεζηθικλμνξοπρστυφχψω",
            "абвгдежзиклмнопрстуфхцчшыэюя",
            "日本語東京大阪山川田中学校電車時間天気友達会社",
            "abcdeéèfghijklmnoöprsßtuü");
    private static final int VOCABULARY = 5000;

    public enum Style {
        CSV,
        QUOTED_CSV,
        SHUFFLED_JSON
    }

    private record Column(Field field, Function<RandomGenerator, String> values) {}

    private final SplittableRandom random = Seed.random(8472);
    private final Style style;
    private final List<Column> columns;

    private Assorted(Style style, List<Column> columns) {
        this.style = style;
        this.columns = columns;
    }

    public static Assorted invoices(Style style) {
        return new Assorted(
                style,
                List.of(
                        column("number", Field.Type.BIGINT, random -> random.nextLong(1L << 40)),
                        column(
                                "issued",
                                Field.Type.TIMESTAMP,
                                moments(
                                        style == Style.SHUFFLED_JSON
                                                ? "yyyy-MM-dd'T'HH:mm:ss.SSS"
                                                : "yyyy-MM-dd HH:mm:ss")),
                        column("due", Field.Type.DATE, moments("yyyy-MM-dd")),
                        column("customer", Field.Type.VARCHAR, random -> "Customer " + random.nextInt(200_000)),
                        column("state", Field.Type.VARCHAR, random -> STATES.get(random.nextInt(STATES.size()))),
                        column("items", Field.Type.BIGINT, random -> random.nextInt(-3, 400)),
                        column("weight", Field.Type.DOUBLE, random -> random.nextInt(10_000_000) / 1000.0),
                        column("taxed", Field.Type.BOOLEAN, RandomGenerator::nextBoolean),
                        column(
                                "remark",
                                Field.Type.VARCHAR,
                                random -> random.nextInt(20) == 0
                                        ? "Marked \"urgent\", call first"
                                        : "Bay " + random.nextInt(90))));
    }

    public static Assorted prose() {
        SplittableRandom letters = Seed.random(8473);
        List<List<String>> languages = ALPHABETS.stream()
                .map(alphabet -> Stream.generate(() -> word(alphabet, letters))
                        .limit(VOCABULARY)
                        .toList())
                .toList();
        return new Assorted(
                Style.CSV,
                List.of(
                        column("number", Field.Type.BIGINT, random -> random.nextInt(1 << 30)),
                        column("review", Field.Type.VARCHAR, random -> {
                            List<String> words = languages.get(random.nextInt(languages.size()));
                            return random.doubles(random.nextInt(20, 200))
                                    .mapToObj(rank ->
                                            words.get((int) Math.pow(VOCABULARY, rank) - 1) + (rank > 0.9 ? "," : ""))
                                    .collect(joining(" "));
                        })));
    }

    public static Assorted uniqueStrings() {
        return new Assorted(
                Style.CSV,
                List.of(
                        column("token", Field.Type.VARCHAR, random -> new UUID(random.nextLong(), random.nextLong())),
                        column(
                                "mailbox",
                                Field.Type.VARCHAR,
                                random -> Long.toString(random.nextLong(1L << 50), 36) + "@mail.example"),
                        column(
                                "link",
                                Field.Type.VARCHAR,
                                random -> "https://files.example/download/" + Long.toHexString(random.nextLong())
                                        + "?part=" + random.nextInt(99))));
    }

    /** Its floats have all 17 digits. */
    public static Assorted wide() {
        return repeating(500, number -> switch (number % 5) {
            case 0 -> column("c" + number, Field.Type.DOUBLE, RandomGenerator::nextGaussian);
            case 1 -> column("c" + number, Field.Type.VARCHAR, random -> "code" + random.nextInt(40));
            default ->
                column("c" + number, Field.Type.BIGINT, random -> random.nextInt(5) == 0 ? "" : random.nextInt(10_000));
        });
    }

    public static Assorted decimals() {
        return repeating(
                10,
                number -> column(
                        "c" + number,
                        Field.Type.DECIMAL,
                        random -> BigDecimal.valueOf(random.nextLong(-99, 1L << random.nextInt(8, 36)), 2 + number % 3)
                                .toPlainString()));
    }

    /** Its timestamps are in the style {@link #DAY_FIRST}. */
    public static Assorted dayFirst() {
        return repeating(
                6,
                number -> number % 2 == 0
                        ? column("c" + number, Field.Type.TIMESTAMP, moments("dd/MM/yyyy HH:mm:ss"))
                        : column("c" + number, Field.Type.BIGINT, random -> random.nextInt(100_000)));
    }

    /** The seed picks the number of columns, and each one's type, number of distinct values and share of NULLs. */
    public static Assorted drawn() {
        SplittableRandom shape = Seed.random(8474);
        List<Field.Type> types = List.of(Field.Type.values());
        return repeating(shape.nextInt(6, 40), number -> {
            Field.Type type = types.get(shape.nextInt(types.size()));
            long distinct = 1L << shape.nextInt(2, 32);
            double nulls = type == Field.Type.VARCHAR || shape.nextBoolean() ? 0 : shape.nextDouble(0.3);
            String stem = word(ALPHABETS.get(ALPHABETS.size() - 1), shape);
            Function<RandomGenerator, Object> values = switch (type) {
                case BIGINT -> random -> random.nextLong(distinct);
                case DOUBLE, DECIMAL ->
                    random -> BigDecimal.valueOf(random.nextLong(distinct), 3).toPlainString();
                case BOOLEAN -> RandomGenerator::nextBoolean;
                case DATE -> moments("yyyy-MM-dd");
                case TIMESTAMP -> moments("yyyy-MM-dd HH:mm:ss");
                case VARCHAR -> random -> stem + " " + Long.toString(random.nextLong(distinct), 36);
            };
            return column("c" + number, type, random -> random.nextDouble() < nulls ? "" : values.apply(random));
        });
    }

    @Override
    public DataSet.Format format() {
        return style == Style.SHUFFLED_JSON ? DataSet.Format.JSON : DataSet.Format.CSV;
    }

    @Override
    public List<Field> fields() {
        return columns.stream().map(Column::field).toList();
    }

    @Override
    public String next() {
        return style == Style.SHUFFLED_JSON
                ? document()
                : columns.stream()
                        .map(column -> field(column.values().apply(random)))
                        .collect(joining(",", "", "\n"));
    }

    private String field(String value) {
        return style == Style.QUOTED_CSV || value.contains(",") ? '"' + value.replace("\"", "\"\"") + '"' : value;
    }

    private String document() {
        List<String> members = new ArrayList<>();
        for (Column column : columns) {
            String value = column.values().apply(random);
            boolean bare = Set.of(Field.Type.BIGINT, Field.Type.DOUBLE, Field.Type.BOOLEAN)
                    .contains(column.field().type());
            shuffleIn(members, column.field().name(), bare ? value : '"' + value.replace("\"", "\\\"") + '"');
        }
        shuffleIn(members, "extra_" + random.nextInt(300), "[1, {\"unit\": \"kg\"}]");
        shuffleIn(members, "flag_" + random.nextInt(300), "null");
        return "{" + String.join(", ", members) + "}\n";
    }

    private void shuffleIn(List<String> members, String key, String value) {
        members.add(random.nextInt(members.size() + 1), '"' + key + "\": " + value);
    }

    private static Assorted repeating(int count, IntFunction<Column> column) {
        return new Assorted(
                Style.CSV, IntStream.range(0, count).mapToObj(column).toList());
    }

    private static Column column(String name, Field.Type type, Function<RandomGenerator, Object> values) {
        return new Column(new Field(name, type), values.andThen(Object::toString));
    }

    private static Function<RandomGenerator, Object> moments(String pattern) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern).withZone(ZoneOffset.UTC);
        return random -> format.format(Instant.ofEpochMilli(random.nextLong(1_000_000_000_000L, 1_800_000_000_000L)));
    }

    private static String word(String alphabet, RandomGenerator random) {
        return random.ints(random.nextInt(2, 9), 0, alphabet.length())
                .mapToObj(at -> alphabet.substring(at, at + 1))
                .collect(joining());
    }
}
