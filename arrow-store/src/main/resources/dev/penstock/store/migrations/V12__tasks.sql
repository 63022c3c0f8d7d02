-- Where each task stands. Its definition is in definitions.
CREATE TABLE task_states (
    task_id ${key},
    -- Rises with every write to this line, so that of two nodes that read it only one can claim the next run.
    revision BIGINT NOT NULL,
    -- The schedule, and the RESUME, from which next_at was computed.
    schedule_key TEXT NOT NULL,
    next_at BIGINT,
    -- The failures since the last run that did not fail.
    failures INTEGER NOT NULL,
    error TEXT,
    -- A back-off: no run starts before this.
    not_before BIGINT NOT NULL,
    ended_at BIGINT,
    -- The claim: the run that is under way, and its node. It lapses with that node's line in nodes.
    query_id TEXT,
    node TEXT
);

-- What a task has been asked to run for, and has yet to.
CREATE TABLE task_signals (
    task_id BIGINT NOT NULL,
    -- The predecessor that succeeded, or 0 for EXECUTE TASK.
    sender_id BIGINT NOT NULL,
    graph_run TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (task_id, sender_id)
);

CREATE TABLE task_runs (
    id ${identity},
    task_id BIGINT NOT NULL,
    query_id TEXT NOT NULL,
    graph_run TEXT NOT NULL,
    database_name TEXT NOT NULL,
    schema_name TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    condition_text TEXT,
    cause TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    scheduled_at BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    state TEXT NOT NULL,
    error_code TEXT,
    error TEXT
);
CREATE INDEX task_runs_by_task ON task_runs (task_id, id);
CREATE UNIQUE INDEX task_runs_by_query ON task_runs (query_id);
