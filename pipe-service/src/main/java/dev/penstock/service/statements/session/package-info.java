/**
 * What every executor works with: the session, its parameters, the handle for cancelling, and results. Start with
 * {@code Session} and {@code Result}.
 */
package dev.penstock.service.statements.session;
