/**
 * Penstock's HTTP interfaces. {@code server} has the Micronaut controllers; {@code drivers}, {@code ingest} and {@code
 * wire} implement the protocols without Micronaut. Start with {@code server.HttpServer}.
 */
package dev.penstock.service.api;
