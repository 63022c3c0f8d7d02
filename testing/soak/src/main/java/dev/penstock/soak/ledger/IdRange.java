package dev.penstock.soak.ledger;

/** The files from one id up to, but without, another. */
public record IdRange(int from, int until) {}
