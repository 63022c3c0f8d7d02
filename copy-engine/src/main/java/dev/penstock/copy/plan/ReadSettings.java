package dev.penstock.copy.plan;

import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The settings that bear on how files are read.
 *
 * @param timeZone where a timestamp with no offset is
 */
public record ReadSettings(ZoneId timeZone, int maxRecordBytes) {
    public static final ReadSettings DEFAULT = new ReadSettings(ZoneOffset.UTC, 64 << 20);
}
