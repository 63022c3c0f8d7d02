package dev.penstock.service.api.drivers;

import dev.penstock.service.statements.transfers.StageAddress;

/** Permission for one session to download or upload one file of a stage. It travels, signed, in a presigned URL. */
public record Ticket(long session, Action action, StageAddress file) {
    public enum Action {
        DOWNLOAD,
        UPLOAD,
        OVERWRITE
    }
}
