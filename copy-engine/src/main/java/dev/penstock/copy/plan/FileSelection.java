package dev.penstock.copy.plan;

import dev.penstock.objectstore.access.Location;
import java.util.regex.Pattern;

/**
 * Which files a statement covers.
 *
 * @param location a plain-text prefix
 * @param forPipe whether the pattern sees only the path below the location, and what is not data is passed over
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

    /** Whether to take the file up. One that the pattern cannot judge is taken up, so that it fails visibly. */
    public boolean covers(Location file) {
        return test(file) != FilePattern.Match.NO;
    }

    /** The string that the pattern is matched against. */
    public String testedPath(Location file) {
        return forPipe ? file.key().substring(location.key().length()) : file.key();
    }

    /** Of a file that is inside the location. */
    public boolean isData(Location file) {
        if (file.key().endsWith("/") || file.key().endsWith("_$folder$")) {
            return false;
        }
        // From the start of the name, since a prefix may end in the middle of one.
        int below = location.key().lastIndexOf('/') + 1;
        return !forPipe || !NOT_DATA.matcher(file.key().substring(below)).find();
    }
}
