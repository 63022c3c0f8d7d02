package dev.penstock.copy.rows;

import dev.penstock.objectstore.access.ObjectInfo;
import java.time.Instant;

/**
 * What converting a row needs to know about its file: its version, and what was inferred from its sample. Thread-safe.
 */
public record FileFacts(
        ObjectInfo version,
        Instant scanStarted,
        DayOrders dayOrders,
        EpochUnits epochUnits,
        DecimalMarks decimalMarks) {}
