package dev.penstock.query.engine;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;

/**
 * The settings that queries run under.
 *
 * @param memoryBytes shared by all queries that run at once
 * @param timeout for one query, up to the reading of its last row
 * @param spillFolder where sorts, joins and groups go that outgrow the memory
 * @param timeZone in which zoned timestamps meet the calendar
 */
public record QueryLimits(long memoryBytes, Duration timeout, Path spillFolder, ZoneId timeZone) {}
