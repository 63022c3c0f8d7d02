package dev.penstock.expressions.functions.library;

/** What a query may ask about its session, each by a function such as CURRENT_DATABASE. */
public enum SessionFact {
    DATABASE,
    SCHEMA,
    USER,
    ROLE,
    WAREHOUSE,
    ACCOUNT,
    VERSION
}
