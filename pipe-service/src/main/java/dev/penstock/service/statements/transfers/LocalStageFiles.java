package dev.penstock.service.statements.transfers;

import dev.penstock.copy.plan.FilePattern;
import dev.penstock.expressions.names.Options;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.objectstore.transfer.PartWriter;
import dev.penstock.service.runtime.stages.StageAccess;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.files.OpenStage;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;

/** {@link StageFiles} for the store that this process has open, on behalf of one user. */
public final class LocalStageFiles implements StageFiles {
    private final TableStore store;
    private final StageAccess stages;
    private final Path scratchFolder;

    public LocalStageFiles(TableStore store, StageAccess stages, Path scratchFolder) {
        this.store = store;
        this.stages = stages;
        this.scratchFolder = scratchFolder;
    }

    @Override
    public List<Entry> list(StageAddress prefix, String pattern) throws IOException {
        FilePattern compiled;
        try {
            compiled = FilePattern.of(pattern);
        } catch (IllegalArgumentException e) {
            throw SqlException.invalid("PATTERN is not valid. " + e.getMessage());
        }
        return open(prefix).list(compiled).stream()
                .map(file -> new Entry(file.key(), file.size()))
                .toList();
    }

    @Override
    public boolean exists(StageAddress file) throws IOException {
        return exists(open(file));
    }

    @Override
    public boolean upload(StageAddress file, boolean overwrite, Content content) throws IOException {
        stages.user().require(Role.LOADER, "PUT");
        OpenStage target = open(file);
        try (ObjectWriter writer = target.store().create(target.location().key())) {
            IOSupplier<Boolean> finish = () -> {
                if (!open(file).location().equals(target.location())) {
                    throw OpenStage.failure("The stage was replaced during the upload. Send the file again.");
                }
                return finish(writer, target, overwrite);
            };
            if (!(writer instanceof PartWriter)) {
                content.writeTo(writer);
                return finish.get();
            }
            try (PartSpool spool = new PartSpool(writer, scratchFolder)) {
                content.writeTo(spool);
                return spool.handOver(finish);
            }
        } catch (ObjectStoreException.Unreadable e) {
            throw OpenStage.failure(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Download download(StageAddress file) throws IOException {
        OpenStage source = open(file);
        try {
            ObjectStream content = source.store().open(source.location().key());
            return new Download(content, content.version().size());
        } catch (ObjectStoreException.Missing e) {
            throw OpenStage.failure(file.location() + " does not exist.");
        }
    }

    private boolean finish(ObjectWriter writer, OpenStage target, boolean overwrite) throws IOException {
        return store.nodes().fileLocks().change(target.location(), () -> {
            if (!overwrite) {
                return !exists(target) && writer.finishIfAbsent();
            }
            writer.finish();
            return true;
        });
    }

    private static boolean exists(OpenStage file) throws IOException {
        return file.store().stat(file.location().key()).isPresent();
    }

    private OpenStage open(StageAddress address) {
        try {
            StagePath path = SqlParser.parseStagePath(address.location());
            OpenStage opened = OpenStage.at(
                    path,
                    new Options(List.of(), "a stage"),
                    address.namespace(),
                    stages,
                    store.definitions().current());
            if (!opened.stage().internal()) {
                throw StageAddress.notInternal("Stage " + opened.stage().name());
            }
            return opened;
        } catch (User.Forbidden e) {
            throw e;
        } catch (SqlException e) {
            // Drop the position, which is in the address and not in the user's statement.
            throw new SqlException(e.code(), e.sqlState(), String.valueOf(e.getMessage()), null);
        }
    }
}
