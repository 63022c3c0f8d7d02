package dev.penstock.service.statements.files;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.copy.plan.FileSelection;
import dev.penstock.copy.plan.StageResolver;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Stage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A resolved location in a stage, with the object store that holds its files. */
public record OpenStage(Stage stage, Location location, ObjectStore store) {
    private static final int MAX_FILES = 100_000;

    public static OpenStage at(
            StagePath path, Options options, Namespace namespace, StageAccess stages, Definitions definitions) {
        StageResolver.Resolved resolved = stages.resolve(path, options, namespace, definitions);
        return new OpenStage(resolved.stage(), resolved.location(), stages.open(resolved.stage(), definitions));
    }

    /** Snowflake's error for a stage whose files cannot be reached. */
    public static SqlException failure(String message) {
        return new SqlException("091003", "22000", message, null);
    }

    /** The files that start with the location and match the pattern, in order of name. */
    public List<ObjectInfo> list(FilePattern pattern) throws IOException {
        FileSelection selection = new FileSelection(location, pattern, false);
        List<ObjectInfo> files = new ArrayList<>();
        store.list(location.key(), file -> {
            FilePattern.Match match = selection.test(store.locate(file.key()));
            if (match == FilePattern.Match.TOO_COSTLY) {
                throw SqlException.invalid("PATTERN takes too long to match " + nameOf(file.key()) + ". Simplify it.");
            }
            if (match == FilePattern.Match.YES) {
                files.add(file);
            }
            if (files.size() > MAX_FILES) {
                throw SqlException.invalid("More than 100,000 files match, which is the limit for one statement."
                        + " Narrow the path, or add a PATTERN.");
            }
        });
        files.sort(Comparator.comparing(ObjectInfo::key));
        return files;
    }

    public String nameOf(String key) {
        return Stages.displayName(stage, store.locate(key));
    }
}
