package dev.penstock.service.statements.control;

import dev.penstock.objectstore.access.Location;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.store.history.HistoryFilter;
import dev.penstock.store.history.HistoryReader;
import dev.penstock.store.history.LocationSearch;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Searches stages and the history for files of a name, in any folder, whatever its letter case, blanks and added suffix. */
final class SimilarFiles {
    private static final int MAX_LISTED_PER_ROOT = 10_000;
    private static final int MAX_FOUND = 100;

    private static final class ListingCut extends RuntimeException {
        ListingCut() {
            super(null, null, false, false);
        }
    }

    private final String name;
    private final Set<String> notices;
    private final Set<Location> found = new LinkedHashSet<>();

    SimilarFiles(String path, Set<String> notices) {
        this.name = lastName(path).strip();
        this.notices = notices;
    }

    List<Location> found() {
        return List.copyOf(found);
    }

    void search(FileRoots.Root root, String shownAs) {
        AtomicInteger listed = new AtomicInteger();
        try {
            root.store().list(root.prefix().key(), object -> {
                if (listed.incrementAndGet() > MAX_LISTED_PER_ROOT) {
                    throw new ListingCut();
                }
                consider(root.store().locate(object.key()));
            });
        } catch (ListingCut cut) {
            notices.add("Only the first " + HumanText.count(MAX_LISTED_PER_ROOT, "file") + " of " + shownAs
                    + " were searched for the name. A file's whole path finds it among any number.");
        } catch (IOException e) {
            notices.add(FileFinder.describeUnlessCancelled(e));
        }
    }

    void search(HistoryReader history) {
        history.stream(HistoryFilter.ALL.matching(Set.of(), false, new LocationSearch(List.of("/" + name))))
                .limit(MAX_LISTED_PER_ROOT)
                .forEach(line -> consider(Location.parse(line.load().location())));
    }

    /** Says how a file that is there differs from the path that was asked for. */
    static String describe(String asked, Location similar, String shownAs) {
        String url = similar.toString();
        String end = url.substring(Math.max(url.length() - asked.length(), 0));
        String difference = end.equalsIgnoreCase(asked)
                ? ", which differs in letter case"
                : url.strip().endsWith(asked) ? ", whose name ends in a blank" : "";
        return "There is '" + shownAs + "'" + difference + ".";
    }

    private void consider(Location file) {
        String other = lastName(file.key()).strip() + ".";
        if (found.size() < MAX_FOUND && other.regionMatches(true, 0, name + ".", 0, name.length() + 1)) {
            found.add(file);
        }
    }

    private static String lastName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
