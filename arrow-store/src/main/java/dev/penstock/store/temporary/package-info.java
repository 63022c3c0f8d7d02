/**
 * Ends temporary objects with their sessions. They are ordinary definitions whose names carry a session's key. Read
 * {@link dev.penstock.store.temporary.TemporaryObjects}.
 */
@NullMarked
package dev.penstock.store.temporary;

import org.jspecify.annotations.NullMarked;
