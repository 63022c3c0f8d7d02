package dev.penstock.copy.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.json.JsonLines;
import dev.penstock.copy.typed.StringOptions;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of some Avro blocks, transcoded to JSON Lines one piece at a time. Corrupt data ends them with one
 * rejected row, which fails the file.
 */
final class AvroRecords implements Records {
    /** Small enough that a piece is still in the CPU cache when it is parsed. */
    private static final int PIECE_BYTES = 256 << 10;

    private static final byte[] PLACEHOLDER_RECORD = "{}\n".getBytes(UTF_8);

    private final AvroLayout layout;
    private final Iterator<DataBlock> blocks;
    private final ValueFormatter json = new ValueFormatter();
    private @Nullable JsonTranscoder block;
    private Records piece;
    private long linesBefore;
    private long linesInPiece;
    private final NameMatches names = new NameMatches();
    private @Nullable BadFileException corruption;
    private boolean ended;

    AvroRecords(AvroLayout layout, List<DataBlock> blocks) {
        this.layout = layout;
        this.blocks = blocks.iterator();
        this.piece = parse(new byte[0], 0);
    }

    @Override
    public boolean advance(Rejections rejections) {
        while (!piece.advance(rejections)) {
            if (ended) {
                return false;
            }
            names.addAll(piece.names());
            linesBefore += linesInPiece;
            if (corruption != null) {
                return advanceToCorruption(TypedFiles.failingFile(corruption), rejections);
            }
            transcodePiece();
        }
        return true;
    }

    private boolean advanceToCorruption(BadValueException error, Rejections rejections) {
        ended = true;
        piece = parse(PLACEHOLDER_RECORD, PLACEHOLDER_RECORD.length);
        rejections.reject(0, Rejections.WHOLE_RECORD, error);
        return piece.advance(rejections);
    }

    private void transcodePiece() {
        json.truncate(0);
        linesInPiece = 0;
        int end = 0;
        try {
            while (end < PIECE_BYTES && !ended) {
                if (block != null && block.hasNext()) {
                    block.writeNext();
                    linesInPiece++;
                    end = json.length();
                } else if (blocks.hasNext()) {
                    block = new JsonTranscoder(layout, blocks.next(), json);
                } else {
                    ended = true;
                }
            }
        } catch (BadFileException error) {
            corruption = error;
        }
        // A trailing zero byte lets the JSON reader parse the lines in place, without a copy.
        json.truncate(end);
        json.symbol('\0');
        piece = parse(json.bytes(), end);
    }

    private Records parse(byte[] lines, int end) {
        StringOptions strings = layout.strings();
        return JsonLines.records(
                lines, 0, end, layout.shape(), layout.settings(), strings.trimSpace(), strings.nullIf());
    }

    @Override
    public int size() {
        return piece.size();
    }

    @Override
    public TextValues field(int index) {
        return piece.field(index);
    }

    @Override
    public String rawText(int row, int maxBytes) {
        return piece.rawText(row, maxBytes);
    }

    @Override
    public NameMatches names() {
        names.addAll(piece.names());
        return names;
    }

    @Override
    public boolean lacks(int row, int field) {
        return piece.lacks(row, field);
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        return new SourcePosition(linesBefore + piece.positionOf(row, field).line(), 1);
    }

    @Override
    public long lines() {
        return linesBefore + piece.lines();
    }
}
