/**
 * What the catalog records about tasks beside their definitions: which node runs each, what each has yet to run for,
 * and the history of runs. Start with {@link TaskClaims}.
 */
package dev.penstock.store.tasks;
