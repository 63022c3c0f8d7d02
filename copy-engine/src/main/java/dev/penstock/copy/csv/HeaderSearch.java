package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a CSV header that is below a title or a few lines of preamble, by looking for the table's column names. */
record HeaderSearch(CsvOptions options, WantedColumns wanted) {
    private static final int LINES_SEARCHED = 20;

    /** The real header, if it is below the line that the statement treats as the header. */
    Optional<SampleRecord> below(SampleRecord stated) {
        if (!mayBeTitle(stated)) {
            return Optional.empty();
        }
        List<CsvDialect> others = options.otherSeparators();
        List<SampleRecord> between = new ArrayList<>();
        SampleRecord line = stated.in(options.dialect()).nextLine();
        for (; line.exists() && between.size() < LINES_SEARCHED; line = line.nextLine()) {
            SampleRecord header = line;
            boolean found = namesColumns(header, stated);
            for (int i = 0; !found && i < others.size(); i++) {
                if (line.holds(others.get(i).separator()[0])) {
                    header = line.in(others.get(i));
                    found = namesColumns(header, stated);
                }
            }
            if (found) {
                return wouldSkipRows(stated, between, header) ? Optional.empty() : Optional.of(header);
            }
            between.add(line);
        }
        return Optional.empty();
    }

    private boolean mayBeTitle(SampleRecord stated) {
        if (options.dialect().terminator() != null || !(options.parseHeader() || options.skipHeader() == 1)) {
            return false;
        }
        // With a single column, a value could equal the column's name by chance, so do not search.
        return wanted.areNamed()
                ? wanted.countNamedIn(stated, 2)
                        < Math.min(2, wanted.shape().fields().size())
                : wanted.positions().length > 1 && !wanted.areAllNamedIn(stated);
    }

    private boolean namesColumns(SampleRecord line, SampleRecord stated) {
        if (!wanted.areNamed()) {
            return wanted.areAllNamedIn(line);
        }
        // A single matching name may be chance, so then also require the header to be wider than the title.
        int needed = Math.min(2, wanted.shape().fields().size());
        boolean ambiguous = needed == 1 || wanted.countNamedIn(stated, 1) > 0;
        return (!ambiguous || line.size() > filledFields(stated)) && wanted.countNamedIn(line, needed) == needed;
    }

    /** Whether a line above the header could be a data row, under either that header or the first line. */
    private boolean wouldSkipRows(SampleRecord stated, List<SampleRecord> between, SampleRecord header) {
        boolean headsItsOwnRows = stated.size() > 1
                && !between.isEmpty()
                && between.get(0).isAsWideAs(stated)
                && (!header.dialect().equals(stated.dialect()) || wanted.countNamedIn(stated, 1) > 0);
        // A spreadsheet pads title lines to the table's width, so a line with one filled cell is not a row.
        int minFilled = header.hasWidth(filledFields(stated.in(header.dialect()))) ? 1 : 2;
        return headsItsOwnRows
                || between.stream()
                        .map(line -> line.in(header.dialect()))
                        .anyMatch(line -> filledFields(line) >= minFilled && couldBeRow(line, header));
    }

    private boolean couldBeRow(SampleRecord line, SampleRecord header) {
        return line.isAsWideAs(header)
                && IntStream.range(0, Math.min(line.size(), header.size()))
                        .allMatch(position -> couldHold(header.get(position), line.get(position)));
    }

    private boolean couldHold(String name, String value) {
        int index = wanted.shape().indexOf(name);
        if (index < 0 || value.isEmpty()) {
            return true;
        }
        RecordShape.Field field = wanted.shape().fields().get(index);
        return !(field.isNumber() || field.isDated()) || value.chars().anyMatch(Character::isDigit);
    }

    private static int filledFields(SampleRecord line) {
        return (int) line.fields().stream().filter(field -> !field.isEmpty()).count();
    }
}
