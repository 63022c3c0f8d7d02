/**
 * The contract between event listeners and the service: a {@link Listener} hands each {@link Delivery} of file arrivals
 * to an {@link Inbox}. Start with {@link Listener}.
 */
package dev.penstock.notifier.delivery;
