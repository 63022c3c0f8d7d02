package dev.penstock.copy.avro;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.json.JsonLines;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of some Avro blocks, one piece at a time. A piece is decoded by {@link FlatRecords} for as long as that
 * can serve, and after that is transcoded to JSON Lines. Corrupt data ends the records with one rejected row, which
 * fails the file.
 */
final class AvroRecords implements Records {
    /** Small enough that a piece is still in the CPU cache when it is parsed. */
    private static final int PIECE_BYTES = 256 << 10;

    private final AvroLayout layout;
    private final Deque<DataBlock> blocks;
    private final ValueFormatter json = new ValueFormatter();
    private @Nullable JsonTranscoder block;
    private @Nullable FlatRecords flat;
    private Records piece;
    private long linesBefore;
    private long linesInPiece;
    private final NameMatches names = new NameMatches();
    private @Nullable BadFileException corruption;
    private boolean ended;

    AvroRecords(AvroLayout layout, List<DataBlock> blocks, @Nullable FlatRecords flat) {
        this.layout = layout;
        this.blocks = new ArrayDeque<>(blocks);
        this.flat = flat;
        this.piece = layout.parse(json, 0, JsonLines.Windows.CACHE_SIZED);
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
            if (flat != null && flat.decodeFrom(blocks)) {
                piece = flat;
                linesInPiece = flat.size();
            } else {
                flat = null;
                transcodePiece();
            }
        }
        return true;
    }

    private boolean advanceToCorruption(BadValueException error, Rejections rejections) {
        ended = true;
        json.truncate(0);
        json.ascii("{}\n");
        piece = layout.parse(json, json.length(), JsonLines.Windows.CACHE_SIZED);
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
                } else if (!blocks.isEmpty()) {
                    block = new JsonTranscoder(layout, blocks.removeFirst(), json);
                } else {
                    ended = true;
                }
            }
        } catch (BadFileException error) {
            corruption = error;
        }
        piece = layout.parse(json, end, JsonLines.Windows.CACHE_SIZED);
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
    public boolean appendTyped(int index, Column target, Rejections rejections) {
        return piece.appendTyped(index, target, rejections);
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
