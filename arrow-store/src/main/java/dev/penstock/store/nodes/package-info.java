/**
 * Coordination between the processes that share a catalog: heartbeats, the leader, and locks. Start with {@link Nodes}.
 */
package dev.penstock.store.nodes;
