package dev.penstock.service.config;

import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.secrets.SecretBox;
import dev.penstock.service.runtime.stages.Stages;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.service.statements.session.Session;
import dev.penstock.store.catalog.StoreException;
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

/** Makes the catalog hold what the config declares, all or nothing. Each method throws every mistake that it finds. */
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

    /** Changes nothing while the catalog keeps to a later config, which another node runs. */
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

    /** What a start would do. This only reads the store, which may be in use or not exist. */
    public static ConfigEffect rehearse(Config config) {
        try (ReadOnlyStore store =
                ReadOnlyStore.openIfUsed(config.engine().store()).orElse(null)) {
            if (store == null) {
                return rehearseAfresh(config);
            }
            // A start would make a new key, under which all credentials would be sealed anew.
            String key = store.root().read(WarehouseRoot.SECRET_KEY).orElseGet(PrivateFiles::newSecret);
            return rehearse(config, store.definitions(), key, new Mistakes(), new Casualties());
        }
    }

    /** What a start would do on an empty store. */
    public static ConfigEffect rehearseAfresh(Config config) {
        return rehearse(config, Definitions.initial(), PrivateFiles.newSecret(), new Mistakes(), new Casualties());
    }

    /** Adds the mistakes that only running the statements shows to those of a config that is refused already. */
    static void findMore(Config config, boolean catalogIsAtHand, Mistakes mistakes, Casualties casualties) {
        Definitions definitions = null;
        if (catalogIsAtHand) {
            try (ReadOnlyStore store =
                    ReadOnlyStore.openIfUsed(config.engine().store()).orElse(null)) {
                definitions = store == null ? Definitions.initial() : store.definitions();
            } catch (StoreException e) {
                LOG.warn("The config is checked without the catalog. {}", e.getMessage());
            }
        }
        if (definitions == null) {
            casualties.addUnknown();
        }
        rehearse(
                config,
                definitions == null ? Definitions.initial() : definitions,
                PrivateFiles.newSecret(),
                mistakes,
                casualties);
    }

    private static ConfigEffect rehearse(
            Config config, Definitions definitions, String key, Mistakes mistakes, Casualties casualties) {
        EngineSettings settings = config.engine();
        SecretBox secrets = new SecretBox(key);
        try (Stages stages = Stages.forDefining(settings.folders(), secrets)) {
            return declare(
                    config,
                    new DefinitionContext(stages, secrets, settings.reading()),
                    definitions.edit(),
                    mistakes,
                    casualties);
        }
    }

    private ConfigEffect declare(Config config, Draft draft) {
        return declare(config, context, draft, new Mistakes(), new Casualties());
    }

    private static ConfigEffect declare(
            Config config, DefinitionContext context, Draft draft, Mistakes mistakes, Casualties casualties) {
        DraftEditor editor =
                new DraftEditor(context, draft, new Session(RUN_AS, Namespace.DEFAULT), DraftEditor.Mode.DECLARATIVE);
        new Declarations(editor, mistakes, casualties).run(config);
        mistakes.throwIfAny();
        return new ConfigEffect(draft.changes(), editor.notices());
    }
}
