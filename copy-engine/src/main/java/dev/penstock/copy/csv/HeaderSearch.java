package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a header that names the table's columns below a title, or below a few lines about the export. */
record HeaderSearch(CsvOptions options, WantedColumns wanted) {
    private static final int LINES_SEARCHED = 20;

    /** The true header, if it is not the line that the statement takes for it. */
    Optional<RecordText> below(RecordText stated) {
        if (!mayBeTitle(stated)) {
            return Optional.empty();
        }
        List<Dialect> others = options.otherSeparators();
        List<RecordText> between = new ArrayList<>();
        RecordText line = stated.in(options.dialect()).nextLine();
        for (; line.exists() && between.size() < LINES_SEARCHED; line = line.nextLine()) {
            RecordText header = line;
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

    private boolean mayBeTitle(RecordText stated) {
        if (options.dialect().terminator() != null || !(options.parseHeader() || options.skipHeader() == 1)) {
            return false;
        }
        // In one column, a value may well be its name.
        return wanted.areNamed()
                ? wanted.countNamedIn(stated, 2)
                        < Math.min(2, wanted.shape().fields().size())
                : wanted.positions().length > 1 && !wanted.areAllNamedIn(stated);
    }

    private boolean namesColumns(RecordText line, RecordText stated) {
        if (!wanted.areNamed()) {
            return wanted.areAllNamedIn(line);
        }
        // One name in a line may be chance, on either side. A title is then told by being narrower.
        int needed = Math.min(2, wanted.shape().fields().size());
        boolean inDoubt = needed == 1 || wanted.countNamedIn(stated, 1) > 0;
        return (!inDoubt || line.size() > filledFields(stated)) && wanted.countNamedIn(line, needed) == needed;
    }

    /** Whether a line above the header could be a row, of that header or of the first line. */
    private boolean wouldSkipRows(RecordText stated, List<RecordText> between, RecordText header) {
        boolean headsItsOwnRows = stated.size() > 1
                && !between.isEmpty()
                && between.get(0).isAsWideAs(stated)
                && (!header.dialect().equals(stated.dialect()) || wanted.countNamedIn(stated, 1) > 0);
        // A spreadsheet pads each line of a title to the table's width, so one filled cell makes no row there.
        int fewestFilled = header.hasWidth(filledFields(stated.in(header.dialect()))) ? 1 : 2;
        return headsItsOwnRows
                || between.stream()
                        .map(line -> line.in(header.dialect()))
                        .anyMatch(line -> filledFields(line) >= fewestFilled && couldBeRow(line, header));
    }

    private boolean couldBeRow(RecordText line, RecordText header) {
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

    private static int filledFields(RecordText line) {
        return (int) line.fields().stream().filter(field -> !field.isEmpty()).count();
    }
}
