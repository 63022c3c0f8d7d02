package dev.penstock.copy.plan;

import dev.penstock.objectstore.access.Location;
import java.util.regex.Pattern;

/**
 * Selects the files that a statement or pipe loads.
 *
 * @param location a plain-text prefix
 * @param forPipe whether the pattern sees only the path below the location, and hidden and temporary files are skipped
 */
public record FileSelection(Location location, FilePattern pattern, boolean forPipe) {
    private static final Pattern NOT_DATA = Pattern.compile("(^|/)(\\.|_temporary/|processing-failed/|_SUCCESS$)");

    public FilePattern.Match test(Location file) {
        return isInside(file) && isData(file) ? pattern.test(testedPath(file)) : FilePattern.Match.NO;
    }

    public boolean isInside(Location file) {
        return file.scheme() == location.scheme()
                && file.bucket().equals(location.bucket())
                && file.key().startsWith(location.key());
    }

    /** Whether to load the file. One for which the pattern is too costly counts, so that it fails visibly. */
    public boolean covers(Location file) {
        return test(file) != FilePattern.Match.NO;
    }

    /** The string that the pattern is matched against. */
    public String testedPath(Location file) {
        return forPipe ? file.key().substring(location.key().length()) : file.key();
    }

    /**
     * Whether a file inside the location holds data. Folder markers never do, and pipes also skip hidden and temporary
     * files.
     */
    public boolean isData(Location file) {
        if (file.key().endsWith("/") || file.key().endsWith("_$folder$")) {
            return false;
        }
        // The test starts at the last slash of the prefix, since a prefix may end in the middle of a name.
        int below = location.key().lastIndexOf('/') + 1;
        return !forPipe || !NOT_DATA.matcher(file.key().substring(below)).find();
    }
}
