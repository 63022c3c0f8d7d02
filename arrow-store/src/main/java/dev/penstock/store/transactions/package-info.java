/**
 * Transactions that stay open across statements, and how a query reads the store inside or outside one. Start with
 * {@link OpenTransaction}.
 */
package dev.penstock.store.transactions;
