/**
 * PUT and GET, which move files between a client's machine and an internal stage. Start with {@code Transfers} for the
 * shell's side, and {@code DriverTransfers} for a driver's.
 */
package dev.penstock.service.statements.transfers;
