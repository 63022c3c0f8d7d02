/**
 * The protocol of Snowflake's JDBC, Python, Node and Go drivers: logins, queries, and PUT and GET by presigned URL.
 * Start with {@code DriverQueries}.
 */
package dev.penstock.service.api.drivers;
