package dev.penstock.copy.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** Inflates concatenated deflate streams. The JDK's InflaterInputStream silently stops after the first. */
final class ConcatenatedInflaterStream extends InflaterInputStream {
    ConcatenatedInflaterStream(InputStream source, boolean raw, int bufferBytes) {
        super(source, new Inflater(raw), bufferBytes);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
            return inflate(bytes, offset, length);
        } catch (DataFormatException e) {
            throw new ZipException(e.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        inf.end();
        super.close();
    }

    private int inflate(byte[] bytes, int offset, int length) throws IOException, DataFormatException {
        int count = inf.inflate(bytes, offset, length);
        while (count == 0 && length > 0) {
            if (inf.needsDictionary()) {
                throw new ZipException("it needs a preset dictionary");
            }
            if (inf.finished() && !startNextMember()) {
                return -1;
            }
            if (inf.needsInput()) {
                fill();
            }
            count = inf.inflate(bytes, offset, length);
        }
        return count;
    }

    private boolean startNextMember() throws IOException {
        int left = inf.getRemaining();
        if (left == 0) {
            len = in.read(buf);
            left = len;
        }
        if (left < 0) {
            return false;
        }
        inf.reset();
        inf.setInput(buf, len - left, left);
        return true;
    }
}
