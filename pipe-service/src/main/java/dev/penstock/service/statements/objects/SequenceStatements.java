package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Options;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Sequence;

/** Executes CREATE SEQUENCE and ALTER SEQUENCE on a draft of the definitions. Each method returns the status message. */
public final class SequenceStatements {
    /** Keeps the counter, which rises by the size of the step for each value, far from overflow. */
    private static final long MAX_STEP = 1_000_000_000;

    private SequenceStatements() {}

    public static String create(DraftEditor editor, Statement.CreateSequence create) {
        Options options = new Options(create.options(), "a sequence");
        long start = options.parsed("START", SequenceStatements::whole).orElse(1L);
        Sequence wanted = with(
                options,
                new Sequence(
                        editor.newName(Sequence.class, create.name()),
                        editor.draft().newId(),
                        start,
                        1,
                        false,
                        ""));
        return editor.create(
                create.mode(),
                create.name(),
                wanted,
                existing -> continuing((Sequence) existing, wanted, create.name()));
    }

    public static String alter(DraftEditor editor, Statement.AlterSequence alter) {
        Options options = new Options(alter.options(), "a sequence");
        options.refuse("cannot be altered. Use CREATE OR REPLACE SEQUENCE, which starts again.", "START");
        editor.find(Sequence.class, alter.name(), alter.ifExists())
                .map(sequence -> continuing(sequence, with(options, sequence), alter.name()))
                .ifPresent(editor.draft()::put);
        return Result.DONE;
    }

    private static Sequence with(Options options, Sequence base) {
        long step = options.parsed("INCREMENT", SequenceStatements::whole).orElse(base.step());
        if (step == 0 || step > MAX_STEP || step < -MAX_STEP) {
            throw options.invalid(
                    "INCREMENT", "INCREMENT takes a number from -1000000000 to 1000000000, other than 0.");
        }
        return new Sequence(
                base.name(),
                base.id(),
                base.start(),
                step,
                options.flag("ORDER").orElse(base.ordered()),
                options.text("COMMENT").orElse(base.comment()));
    }

    /** The wanted sequence on the existing one's counter, so that it goes on where that is, whatever its START. */
    private static Sequence continuing(Sequence existing, Sequence wanted, Name name) {
        String afresh = " To start it again, run CREATE OR REPLACE SEQUENCE with penstock sql.";
        if (Long.signum(wanted.step()) != Long.signum(existing.step())) {
            throw SqlException.invalid(
                    "Sequence " + existing.name() + " cannot change direction, since it would repeat values." + afresh,
                    name.position());
        }
        if (wanted.ordered() && !existing.ordered()) {
            throw SqlException.invalid(
                    "Sequence " + existing.name()
                            + " cannot change from NOORDER to ORDER, since nodes have reserved values." + afresh,
                    name.position());
        }
        return new Sequence(
                existing.name(), existing.id(), existing.start(), wanted.step(), wanted.ordered(), wanted.comment());
    }

    private static long whole(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("It takes a whole number that fits in 64 bits.", e);
        }
    }
}
