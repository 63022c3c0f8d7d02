package dev.penstock.copy.format;

import java.time.ZoneId;

/**
 * The settings that bear on how a format reads.
 *
 * @param timeZone where a timestamp with no offset is
 * @param snowflakeDefaults whether a silent statement gets Snowflake's defaults, with nothing inferred
 */
public record FormatSettings(ZoneId timeZone, int maxRecordBytes, int maxNesting, boolean snowflakeDefaults) {}
