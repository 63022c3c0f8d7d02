/**
 * Bulk access to DuckDB's vectors, which its JDBC driver does not offer. {@link dev.penstock.query.driver.ChunkReader}
 * turns results into column batches, and {@link dev.penstock.query.driver.DriverInternals} holds every use of the
 * driver's private members.
 */
package dev.penstock.query.driver;
