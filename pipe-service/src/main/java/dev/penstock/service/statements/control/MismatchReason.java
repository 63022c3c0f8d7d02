package dev.penstock.service.statements.control;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.objectstore.access.Location;
import dev.penstock.service.pipes.ReadyPipe;
import dev.penstock.service.statements.control.FileExplanation.Verdict;
import dev.penstock.service.statements.loads.FileNames;
import dev.penstock.store.definitions.Definitions;

/**
 * Explains why a pipe does not take a file, and what to change so that it does.
 *
 * @param inSomePipe whether the file is in any pipe's location, in which case moving it is no advice
 */
record MismatchReason(ReadyPipe pipe, Location file, boolean inSomePipe, Definitions definitions) {
    FileExplanation finding() {
        FileSelection files = pipe.plan().files();
        if (!files.isInside(file)) {
            return new FileExplanation(
                    Verdict.OUTSIDE_LOCATION, outside(files.location().toString()));
        }
        if (files.isData(file) && !files.covers(file)) {
            return new FileExplanation(
                    Verdict.PATTERN_MISSED, missed(files.pattern().toString(), files.testedPath(file)));
        }
        return new FileExplanation(
                Verdict.NOT_DATA,
                "Pipes pass over folder markers, _SUCCESS, names that start with a dot, _temporary/, processing-failed/"
                        + " and, in a folder, *.tmp and *.part. Rename it, or load it with COPY INTO.");
    }

    private String outside(String prefix) {
        boolean onlyCase = file.toString().regionMatches(true, 0, prefix, 0, prefix.length());
        return "The pipe takes files that start with " + FileNames.display(prefix, definitions) + "."
                + (onlyCase ? " This one differs from that in letter case." : "")
                + (inSomePipe ? "" : " Move the file there, or change the pipe's FROM.");
    }

    private String missed(String pattern, String path) {
        String remedy;
        if (matches("(?iu)" + pattern, path)) {
            remedy = "They differ in letter case. Rename the file, or start the pipe's PATTERN with (?i)";
        } else if (matches(pattern, path.strip())) {
            remedy = "The name starts or ends with a blank. Rename the file, or allow for it in the pipe's PATTERN";
        } else if (matches(pattern, path.substring(path.lastIndexOf('/') + 1))) {
            remedy = "The file is in a folder. Move it up, or start the pipe's PATTERN with (.*/)?";
        } else if (matches(pattern, file.key())) {
            remedy = "A pipe tests only the path below its location. Take that location out of the pipe's PATTERN";
        } else {
            remedy = "Rename the file to match, load it once with COPY INTO, or widen the pipe's PATTERN";
        }
        return "The pattern '" + pattern + "' must match all of '" + path + "', and does not. " + remedy
                + " and run ALTER PIPE " + pipe.name() + " REFRESH.";
    }

    private static boolean matches(String pattern, String path) {
        return FilePattern.of(pattern).test(path) == FilePattern.Match.YES;
    }
}
