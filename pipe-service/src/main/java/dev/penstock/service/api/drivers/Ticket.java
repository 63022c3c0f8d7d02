package dev.penstock.service.api.drivers;

import dev.penstock.service.statements.transfers.StageAddress;

/** Leave for one session to do one thing to one file of a stage. */
public record Ticket(long session, Deed deed, StageAddress file) {
    public enum Deed {
        DOWNLOAD,
        UPLOAD,
        OVERWRITE
    }
}
