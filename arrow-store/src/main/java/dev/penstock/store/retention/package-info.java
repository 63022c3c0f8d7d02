/**
 * The past that DATA_RETENTION_TIME_IN_DAYS keeps. {@link RetentionHolds} keeps a table's versions, {@link TimeTravel}
 * finds one by a time or a statement, and {@link DroppedObjects} keeps what UNDROP brings back.
 */
package dev.penstock.store.retention;
