package dev.penstock.service.statements.transfers;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Lists, uploads and downloads the files of internal stages, in this process or through a daemon. Thread-safe. */
public interface StageFiles {
    /** A file, by its path within the stage. */
    record Entry(String path, long size) {}

    /** An open file. If its content ends before {@code size} bytes, the download was cut short. */
    record Download(InputStream content, long size) {}

    @FunctionalInterface
    interface Content {
        /** Leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }

    /** An empty pattern matches every file. */
    List<Entry> list(StageAddress prefix, String pattern) throws IOException;

    boolean exists(StageAddress file) throws IOException;

    /** Stores all of the content or none. False if the file exists and is not to be overwritten. */
    boolean upload(StageAddress file, boolean overwrite, Content content) throws IOException;

    /** The caller closes the content. */
    Download download(StageAddress file) throws IOException;
}
