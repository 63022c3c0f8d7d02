/**
 * Sends alerts out of Penstock. This package has the {@link Sender} interface and its webhook form; the SQS and Kafka
 * senders are beside their listeners.
 */
package dev.penstock.notifier.outbound;
