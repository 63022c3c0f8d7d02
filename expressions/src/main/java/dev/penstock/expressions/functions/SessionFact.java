package dev.penstock.expressions.functions;

/** The properties of a session that functions such as CURRENT_DATABASE return. */
public enum SessionFact {
    DATABASE,
    SCHEMA,
    USER,
    ROLE,
    WAREHOUSE,
    ACCOUNT,
    VERSION
}
