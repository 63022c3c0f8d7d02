package dev.penstock.expressions.functions;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a function's definition is told besides its arguments.
 *
 * @param zone the session's time zone
 * @param session null outside a query
 */
public record CallContext(ZoneId zone, @Nullable QuerySession session, Destination destination) {}
