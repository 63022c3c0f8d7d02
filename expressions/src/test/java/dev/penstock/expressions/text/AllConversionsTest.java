package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.expressions.text.Fields.Parser;
import java.lang.management.ManagementFactory;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What holds for every conversion. */
class AllConversionsTest {
    private static final String[] SAMPLES = {
        "",
        "-1234.5678",
        "1.234.567,5e+3",
        "1.2345678901234567E-5",
        "infinity",
        "false",
        "2024-01-31T10:30:00.123456+01:00",
        "01/02/2024 9:05:01 PM",
        "Wed Jan 31 10:30:00 +0000 2024",
        "31 September 2024",
        "1706697000123456789",
        "10:30:00.5Z",
        "{\"é\": [1.5, \"\\u00e9\\\"\", null]}"
    };

    private final Fields fields = new Fields();
    private final Random random = fields.random;

    @Test
    void damagedTextGivesAValueOrABadValueWhateverSurroundsIt() {
        List<Parser<?>> parsers = parsers();
        for (int round = 0; round < 15_000; round++) {
            byte[] text = damaged(fields.pick(SAMPLES).getBytes(UTF_8));
            for (Parser<?> parser : parsers) {
                assertThat(outcome(parser, text)).isEqualTo(outcome(parser, text));
            }
        }
    }

    @Test
    void aLeadingBlankChangesNoValueThoughItLeavesTheQuickPath() {
        List<Parser<?>> parsers = blankTolerantParsers();
        for (int round = 0; round < 15_000; round++) {
            String text = new String(damaged(fields.pick(SAMPLES).getBytes(UTF_8)), UTF_8);
            for (Parser<?> parser : parsers) {
                Object value = fields.valueOrNull(parser, text);
                assertThat(value).as(text).isEqualTo(fields.valueOrNull(parser, " " + text));
            }
        }
    }

    @Test
    void ordinaryValuesAllocateNothing() {
        LongParser whole = new LongParser(new NumberStyle('.', ','), 19);
        DecimalParser decimals = new DecimalParser(NumberStyle.PLAIN, 38, 2);
        DoubleParser doubles = new DoubleParser(NumberStyle.PLAIN);
        TimestampParser auto =
                new TimestampParser(DateTimeFormat.AUTO, () -> DayOrder.DAY_FIRST, 6, ZoneId.of("Europe/Paris"));
        DateParser stated = new DateParser(DateTimeFormat.of("DD MON YYYY"), () -> DayOrder.UNKNOWN);
        byte[] out = new byte[16];
        assertNoAllocation("1,234.0", whole::parse);
        assertNoAllocation("-12345678901234567890.125", (bytes, from, to) -> decimals.parse(bytes, from, to, out, 0));
        assertNoAllocation("-73.985", doubles::parse);
        assertNoAllocation("-73.985123456789012", doubles::parse);
        assertNoAllocation("2024-01-31 10:30:00", auto::parse);
        assertNoAllocation("01/02/2024 9:05 PM", auto::parse);
        assertNoAllocation("31 Jan 2024", stated::parse);
    }

    private interface Conversion {
        void run(byte[] bytes, int from, int to);
    }

    private static void assertNoAllocation(String text, Conversion conversion) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] bytes = Arrays.copyOf(text.getBytes(UTF_8), text.length() + 32);
        conversion.run(bytes, 0, text.length());
        int values = 20_000;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < values; round++) {
            conversion.run(bytes, 0, text.length());
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).as(text).isLessThan(values);
    }

    private byte[] damaged(byte[] sample) {
        byte[] text = Arrays.copyOf(sample, random.nextBoolean() ? sample.length : random.nextInt(sample.length + 3));
        int changes = random.nextInt(10) == 0 ? text.length : Math.min(text.length, random.nextInt(3));
        for (int change = 0; change < changes; change++) {
            text[random.nextInt(text.length)] = fields.randomByte();
        }
        return text;
    }

    private Object outcome(Parser<?> parser, byte[] text) {
        try {
            return fields.parse(parser, text);
        } catch (BadValueException refusal) {
            return refusal.getMessage();
        }
    }

    private static List<Parser<?>> parsers() {
        List<Parser<?>> parsers = new ArrayList<>(blankTolerantParsers());
        parsers.add((bytes, from, to) -> JsonText.normalize(bytes, from, to, JsonText.Kind.ANY));
        for (BinaryFormat format : BinaryFormat.values()) {
            parsers.add(format::decode);
        }
        return parsers;
    }

    private static List<Parser<?>> blankTolerantParsers() {
        DecimalParser decimals = new DecimalParser(NumberStyle.PLAIN, 12, 4);
        DateTimeFormat stated = DateTimeFormat.of("YYYY-MM-DDTHH24:MI:SS.FFTZH:TZM");
        return List.of(
                new LongParser(NumberStyle.PLAIN, 19)::parse,
                new DoubleParser(NumberStyle.PLAIN)::parse,
                new DoubleParser(new NumberStyle(',', '.'))::parse,
                (bytes, from, to) -> {
                    byte[] out = new byte[16];
                    decimals.parse(bytes, from, to, out, 0);
                    return out;
                },
                BooleanParser::parse,
                DayOrder::provenBy,
                new DateParser(DateTimeFormat.AUTO, () -> DayOrder.UNKNOWN)::parse,
                new TimeParser(DateTimeFormat.AUTO, 9)::parse,
                new TimestampParser(DateTimeFormat.AUTO, () -> DayOrder.DAY_FIRST, 9, ZoneId.of("Europe/Paris"))::parse,
                new TimestampParser(stated, () -> DayOrder.UNKNOWN, 3, null)::parse);
    }
}
