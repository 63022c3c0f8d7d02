/**
 * Snowpipe's REST API, by which a client submits files to a pipe and asks how they loaded. Start with {@code PipeApi}.
 */
package dev.penstock.service.api.ingest;
