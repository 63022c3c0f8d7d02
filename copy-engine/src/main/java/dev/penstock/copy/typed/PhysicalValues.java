package dev.penstock.copy.typed;

import dev.penstock.store.columns.Bytes;

/** Decodes the stored values that need more than a cast: floats, unsigned integers and INT96 timestamps. */
public final class PhysicalValues {
    private static final int DIGITS_OF_32_BITS = 10;
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long NANOSECONDS_PER_DAY = 86_400_000_000_000L;

    private PhysicalValues() {}

    /** A float of any width, widened exactly. */
    public static double real(LogicalTypeInfo.Kind kind, DecodedValues values, int entry) {
        return switch (kind) {
            case FLOAT16 -> half(Bytes.getShort(values.arrays[entry], values.starts[entry]));
            case FLOAT -> Float.intBitsToFloat((int) values.numbers[entry]);
            default -> Double.longBitsToDouble(values.numbers[entry]);
        };
    }

    /** An unsigned integer. One of 64 bits is negative here if a long cannot hold it. */
    public static long unsigned(LogicalTypeInfo type, long stored) {
        return type.precision() <= DIGITS_OF_32_BITS ? Integer.toUnsignedLong((int) stored) : stored;
    }

    /** An INT96 is nanoseconds of the day, then a Julian day. Some writers let the nanoseconds overflow the day. */
    public static long int96EpochDay(DecodedValues values, int entry) {
        long julianDay = Bytes.getInt(values.arrays[entry], values.starts[entry] + Long.BYTES);
        return julianDay - JULIAN_DAY_OF_1970 + Math.floorDiv(int96Count(values, entry), NANOSECONDS_PER_DAY);
    }

    public static long int96NanosecondOfDay(DecodedValues values, int entry) {
        return Math.floorMod(int96Count(values, entry), NANOSECONDS_PER_DAY);
    }

    private static long int96Count(DecodedValues values, int entry) {
        return Bytes.getLong(values.arrays[entry], values.starts[entry]);
    }

    private static double half(short bits) {
        int exponent = (bits >> 10) & 0x1F;
        int fraction = bits & 0x3FF;
        double magnitude = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
        };
        return bits < 0 ? -magnitude : magnitude;
    }
}
