/**
 * Runs the pipes: routes events and listings into their queues, and schedules the micro-batches that load them. Start
 * with {@link PipeService}.
 */
package dev.penstock.service.pipes;
