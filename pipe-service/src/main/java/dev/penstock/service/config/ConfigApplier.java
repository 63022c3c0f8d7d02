package dev.penstock.service.config;

import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.ConfigTables;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.location.PrivateFiles;
import dev.penstock.store.location.WarehouseRoot;
import dev.penstock.store.tables.ReadOnlyStore;
import dev.penstock.store.tables.TableStore;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a config's setup and pipes to the catalog in one transaction, or previews that. Each method throws a {@link
 * ConfigException} with every error that it finds.
 */
public final class ConfigApplier {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigApplier.class);

    /** Whoever can edit the config can also add admins, so its statements run as the built-in admin. */
    private static final User RUN_AS = User.ADMIN;

    private final TableStore store;
    private final DefinitionContext context;

    public ConfigApplier(TableStore store, DefinitionContext context) {
        this.store = store;
        this.context = context;
    }

    /** Applies the config, unless another node runs a newer one, which the catalog then follows. */
    public void apply(Config config) {
        boolean applied = store.configs().apply(context.secrets().fingerprint(config.declarations()), () -> {
            ConfigEffect effect = store.editor().change(draft -> declare(config, draft));
            Stream.concat(effect.done().stream(), effect.notices().stream()).forEach(line -> LOG.info("{}", line));
        });
        if (!applied) {
            LOG.info("Another node runs a later config. This one's setup and pipes wait until none does.");
        }
    }

    /** What {@link #apply} would do. */
    public ConfigEffect preview(Config config) {
        return declare(config, store.definitions().current().edit());
    }

    /** What starting a daemon would change. It only reads the store, which may be in use or not exist yet. */
    public static ConfigEffect dryRun(Config config) {
        try (ReadOnlyStore store =
                ReadOnlyStore.openIfUsed(config.engine().store()).orElse(null)) {
            if (store == null) {
                return dryRunOnEmptyStore(config);
            }
            // Without a stored key, a start would create one and re-encrypt every credential.
            String key = store.root().read(WarehouseRoot.SECRET_KEY).orElseGet(PrivateFiles::newSecret);
            return dryRun(config, store.definitions(), key, new ConfigErrors(), new FailedDeclarations());
        }
    }

    /** What starting a daemon would change in an empty store. */
    public static ConfigEffect dryRunOnEmptyStore(Config config) {
        return dryRun(
                config, Definitions.initial(), PrivateFiles.newSecret(), new ConfigErrors(), new FailedDeclarations());
    }

    /** For a config that is already refused, runs its statements on a draft, to report their errors too. */
    static void addStatementErrors(Config config, boolean useCatalog, ConfigErrors errors, FailedDeclarations failed) {
        Definitions definitions = null;
        if (useCatalog) {
            try (ReadOnlyStore store =
                    ReadOnlyStore.openIfUsed(config.engine().store()).orElse(null)) {
                definitions = store == null ? Definitions.initial() : store.definitions();
            } catch (StoreException e) {
                LOG.warn("The config is checked without the catalog. {}", e.getMessage());
            }
        }
        if (definitions == null) {
            failed.addUnknown();
        }
        dryRun(
                config,
                definitions == null ? Definitions.initial() : definitions,
                PrivateFiles.newSecret(),
                errors,
                failed);
    }

    private static ConfigEffect dryRun(
            Config config, Definitions definitions, String key, ConfigErrors errors, FailedDeclarations failed) {
        EngineSettings settings = config.engine();
        SecretBox secrets = new SecretBox(key);
        try (Stages stages = Stages.forDefining(settings.folders(), secrets)) {
            return declare(
                    config,
                    new DefinitionContext(stages, secrets, settings.reading()),
                    definitions.edit(),
                    errors,
                    failed);
        }
    }

    private ConfigEffect declare(Config config, Draft draft) {
        return declare(config, context, draft, new ConfigErrors(), new FailedDeclarations());
    }

    private static ConfigEffect declare(
            Config config, DefinitionContext context, Draft draft, ConfigErrors errors, FailedDeclarations failed) {
        DraftEditor editor =
                new DraftEditor(context, draft, new Session(RUN_AS, Namespace.DEFAULT), DraftEditor.Mode.DECLARATIVE);
        ConfigErrors found = editor.run(running -> {
            new DeclarationRunner(running, errors, failed).run(config);
            return errors;
        });
        found.throwIfAny();
        return new ConfigEffect(
                draft.changes().stream()
                        .filter(change -> !(change.subject() instanceof ConfigTables))
                        .toList(),
                editor.notices());
    }
}
