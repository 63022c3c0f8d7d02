/**
 * The formats of the SQL API's requests and responses, shared by the daemon and its command-line client. Start with
 * {@code StatementRequest} and {@code ReplyWriter}.
 */
package dev.penstock.service.api.wire;
