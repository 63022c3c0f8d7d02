/**
 * Parses the event messages of S3, MinIO, Ceph, EventBridge, SNS, Event Grid and Pub/Sub into file arrivals. Start with
 * {@link EnvelopeReader}.
 */
package dev.penstock.notifier.envelope;
