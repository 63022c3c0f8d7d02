/**
 * The long-lived parts of a Penstock process, and their settings: the store, stages, users, secrets and periodic jobs.
 * Start with {@code Engine}, which opens and owns them.
 */
package dev.penstock.service.runtime;
