/**
 * Error notifications: tells a pipe's error integration (SQS, Kafka or a webhook) about its failed and held files.
 * Start with {@link AlertDispatcher}.
 */
package dev.penstock.service.pipes.alerts;
