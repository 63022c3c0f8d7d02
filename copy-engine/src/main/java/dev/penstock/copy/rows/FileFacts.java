package dev.penstock.copy.rows;

import dev.penstock.objectstore.access.ObjectInfo;
import java.time.Instant;

/** What the rows of a file may ask about it. Any thread may. */
public record FileFacts(
        ObjectInfo version,
        Instant scanStarted,
        DayOrders dayOrders,
        EpochUnits epochUnits,
        DecimalMarks decimalMarks) {}
