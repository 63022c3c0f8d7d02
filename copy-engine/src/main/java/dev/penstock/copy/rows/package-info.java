/**
 * Converts parsed records into table rows, and counts and keeps the ones that are rejected. Start with {@link
 * RowBuilder}.
 */
package dev.penstock.copy.rows;
