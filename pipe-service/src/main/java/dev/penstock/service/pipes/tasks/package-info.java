/**
 * Runs tasks: decides which are due, claims each in the catalog, and retries those that fail. The statements of a task
 * are run through a {@link TaskExecutor}, which a higher layer supplies. Start with {@link TaskScheduler}.
 */
package dev.penstock.service.pipes.tasks;
