package dev.penstock.service.scripts;

import java.util.ArrayList;
import java.util.List;

/**
 * A file of statements, each ending its line with a semicolon and followed by what it should give. One that is followed
 * by nothing must only succeed. In what is expected, {@code ...} stands for any text.
 *
 * <pre>
 * --file in/a.csv      writes a file below the stage &#64;files, gzipped if its name ends in .gz or .gzip
 * --| 1,x              a line of that file
 * --# ID | NAME        compares only these columns of the result
 * --> 1 | x            a row; all rows are listed, in order
 * --> (no rows)
 * --! 002003 ...       part of the error, which is its code and then its message
 * --~ has no effect    part of a notice
 * </pre>
 */
record Script(List<Step> steps) {
    /** A statement or a {@code --file} directive, with the marked lines that follow it. */
    record Step(int line, String text, List<String> following) {
        List<String> marked(char mark) {
            return following.stream()
                    .filter(line -> line.charAt(2) == mark)
                    .map(line -> line.substring(Math.min(4, line.length())))
                    .toList();
        }
    }

    static final String FILE = "--file ";

    static Script parse(List<String> lines) {
        List<Step> steps = new ArrayList<>();
        StringBuilder statement = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.matches("(?s)--[|#>!~].*")) {
                if (!statement.isEmpty()) {
                    throw new IllegalArgumentException("The statement before line " + (i + 1) + " has no semicolon.");
                }
                steps.get(steps.size() - 1).following().add(line);
            } else if (line.startsWith(FILE)) {
                steps.add(new Step(i + 1, line, new ArrayList<>()));
            } else if (!line.isBlank() && !line.startsWith("--")) {
                statement.append(line).append('\n');
                if (line.stripTrailing().endsWith(";")) {
                    steps.add(new Step(i + 1, statement.toString().strip(), new ArrayList<>()));
                    statement.setLength(0);
                }
            }
        }
        if (!statement.isEmpty()) {
            throw new IllegalArgumentException("The last statement has no semicolon.");
        }
        return new Script(steps);
    }
}
