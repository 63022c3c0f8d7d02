package dev.penstock.copy.xml;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.expressions.text.TextValues;

/** Wraps the JSON records converted from XML, so that errors give the line on which each element starts in the file. */
final class XmlRecords implements Records {
    private final Records json;
    private final int[] linesInFile;

    XmlRecords(Records json, int[] linesInFile) {
        this.json = json;
        this.linesInFile = linesInFile;
    }

    @Override
    public boolean advance(Rejections rejections) {
        return json.advance(rejections);
    }

    @Override
    public int size() {
        return json.size();
    }

    @Override
    public TextValues field(int index) {
        return json.field(index);
    }

    @Override
    public String rawText(int row, int maxBytes) {
        return json.rawText(row, maxBytes);
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        return new SourcePosition(linesInFile[(int) json.positionOf(row, field).line() - 1], 1);
    }

    /** Always 0, because {@link #positionOf} already counts from the top of the file. */
    @Override
    public long lines() {
        return 0;
    }
}
