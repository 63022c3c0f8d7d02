/** {@link Cancellation} stops a statement or a micro-batch on all of its threads, unless it has begun to commit. */
package dev.penstock.store.cancellation;
