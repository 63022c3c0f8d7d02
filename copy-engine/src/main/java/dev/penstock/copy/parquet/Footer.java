package dev.penstock.copy.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.penstock.copy.format.StoredFile;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.store.columns.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** The validated footer of a Parquet file, and where it is in the file. */
record Footer(FileMetaData metadata, ByteRange byteRange) {
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int MAGIC_BYTES = 4;
    private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;
    /** Enough for most footers, so that one request to the store finds and reads them. */
    private static final int FIRST_READ_BYTES = 16 << 10;

    private static final int MAX_BYTES = 64 << 20;

    static Footer read(StoredFile file) throws IOException {
        byte[] tail = last(file, (int) Math.min(file.size(), FIRST_READ_BYTES));
        String magic = tail.length < MAGIC_BYTES + TRAILER_BYTES
                ? ""
                : new String(tail, tail.length - MAGIC_BYTES, MAGIC_BYTES, US_ASCII);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted();
        }
        if (!magic.equals(MAGIC)) {
            throw withoutFooter(file);
        }
        int length = Bytes.getInt(tail, tail.length - TRAILER_BYTES);
        ParquetReadException.check(
                length > 0 && length <= file.size() - TRAILER_BYTES - MAGIC_BYTES, "its footer is longer than itself");
        if (length > MAX_BYTES) {
            throw ParquetReadException.unsupported("a footer of over 64 MiB", "Write fewer row groups to a file.");
        }
        if (length + TRAILER_BYTES > tail.length) {
            tail = last(file, length + TRAILER_BYTES);
        }
        InputStream footer = new ByteArrayInputStream(tail, tail.length - TRAILER_BYTES - length, length);
        FileMetaData described = Thrift.read(new FileMetaData(), footer, length, "its footer");
        if (described.isSetEncryption_algorithm()) {
            throw encrypted();
        }
        long rows = described.getRow_groups().stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
        // Some writers leave the total at 0.
        ParquetReadException.check(
                described.getNum_rows() == rows || described.getNum_rows() == 0, "its counts of rows disagree");
        return new Footer(described, ByteRange.between(file.size() - TRAILER_BYTES - length, file.size()));
    }

    private static byte[] last(StoredFile file, int count) throws IOException {
        if (count == 0) {
            return new byte[0];
        }
        try (InputStream range = file.range(file.size() - count, count)) {
            return range.readNBytes(count);
        }
    }

    private static ParquetReadException encrypted() {
        return new ParquetReadException(
                "The Parquet file is encrypted, which is not supported. Write it without encryption.");
    }

    private static ParquetReadException withoutFooter(StoredFile file) throws IOException {
        if (file.size() == 0) {
            return new ParquetReadException("The file is empty, so it is not a Parquet file. Upload it again.");
        }
        try (InputStream start = file.range(0, Math.min(file.size(), MAGIC_BYTES))) {
            return new ParquetReadException(
                    new String(start.readAllBytes(), US_ASCII).startsWith("PAR")
                            ? "The Parquet file is cut short: it has no footer. Upload it again once it is complete."
                            : "The file is not a Parquet file. State its TYPE, or unpack it if it is compressed as a whole.");
        }
    }
}
