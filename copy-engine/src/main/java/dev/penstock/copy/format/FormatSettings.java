package dev.penstock.copy.format;

import java.time.ZoneId;

/**
 * The server's settings that affect how files are read.
 *
 * @param timeZone the zone of timestamps that have no offset
 * @param snowflakeDefaults whether unset options get Snowflake's defaults, with nothing inferred
 */
public record FormatSettings(ZoneId timeZone, int maxRecordBytes, int maxNesting, boolean snowflakeDefaults) {}
