/**
 * The result of any statement. Start with {@code ResultBatches}; {@code Rows} is its boxed view, for JSON and the
 * shell.
 */
package dev.penstock.query.rows;
