-- Every bytea column but a hash is sealed, and is listed in reseal.go.
-- Ids are UUIDv7, so an index on (…, id) is also an index on time.
-- The busy tables have no foreign key to projects: every insert would lock that one row.

CREATE TABLE projects (
    id             uuid PRIMARY KEY,
    name           text NOT NULL,
    cors_origins   text[] NOT NULL DEFAULT '{}',
    retention_days integer NOT NULL DEFAULT 0,
    events_hook    bytea,
    -- Rises whenever an agent, a tool or an MCP server changes, so that workers can cache them.
    revision       bigint NOT NULL DEFAULT 0,
    created_at     timestamptz NOT NULL
);

CREATE TABLE api_keys (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    name       text NOT NULL,
    prefix     text NOT NULL,
    hash       bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON api_keys (project_id, id);

-- The headers of the encryption keys that stored values may be sealed by.
CREATE TABLE seal_keys (header bytea PRIMARY KEY);

CREATE TABLE disabled_subjects (
    project_id  uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    subject     text NOT NULL,
    id          uuid NOT NULL,
    disabled_at timestamptz NOT NULL,
    PRIMARY KEY (project_id, subject)
);

CREATE TABLE audit_log (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    key_id     uuid,
    action     text NOT NULL,
    target     text NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON audit_log (project_id, id);

-- The five things that a project defines share one shape: a name and a sealed document.
{{ range list "agents" "webhook_tools" "mcp_servers" "schedules" "triggers" }}
CREATE TABLE {{ . }} (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    name       text NOT NULL,
    subject    text NOT NULL,
    data       bytea NOT NULL,
    UNIQUE (project_id, name)
);
{{ end }}

CREATE FUNCTION raise_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE projects SET revision = revision + 1 WHERE id = coalesce(NEW.project_id, OLD.project_id);
    RETURN NULL;
END $$;
{{ range list "agents" "webhook_tools" "mcp_servers" }}
CREATE TRIGGER raise_revision AFTER INSERT OR UPDATE OR DELETE ON {{ . }} FOR EACH ROW EXECUTE FUNCTION raise_revision();
{{ end }}

-- Schedules that Temporal has not been told about yet. A trigger fills it, so no way of changing one can skip it.
CREATE TABLE schedule_changes (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    schedule_id uuid NOT NULL
);
CREATE FUNCTION note_schedule_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO schedule_changes (schedule_id) VALUES (coalesce(NEW.id, OLD.id));
    RETURN NULL;
END $$;
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON schedules FOR EACH ROW EXECUTE FUNCTION note_schedule_change();

-- A tool has a row only while its latest calls have failed.
CREATE TABLE tool_failures (
    tool_id    uuid PRIMARY KEY REFERENCES webhook_tools ON DELETE CASCADE,
    project_id uuid NOT NULL,
    failures   integer NOT NULL,
    since      timestamptz NOT NULL
);
CREATE INDEX ON tool_failures (project_id);

CREATE TABLE sessions (
    id            uuid PRIMARY KEY,
    project_id    uuid NOT NULL,
    subject       text,
    tenant_id     text,
    parent_job_id uuid,
    turns         integer NOT NULL,
    created_at    timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL
) WITH (fillfactor = 90);
CREATE INDEX ON sessions (project_id, id);
CREATE INDEX ON sessions (project_id, subject, id) WHERE subject IS NOT NULL;
CREATE INDEX ON sessions (parent_job_id) WHERE parent_job_id IS NOT NULL;

CREATE TABLE jobs (
    id                uuid PRIMARY KEY,
    project_id        uuid NOT NULL,
    session_id        uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn              integer NOT NULL,
    parent_id         uuid,
    root_id           uuid NOT NULL,
    agent             text NOT NULL,
    subject           text,
    tenant_id         text,
    source            text NOT NULL,
    source_id         uuid,
    status            text NOT NULL DEFAULT 'queued',
    error_code        text,
    created_at        timestamptz NOT NULL,
    finished_at       timestamptz,

    plan              bytea NOT NULL,
    metadata          bytea,
    callback          bytea,
    outcome           bytea,
    unavailable_tools bytea,
    callback_status   text,
    callback_attempts integer NOT NULL DEFAULT 0,

    -- The fence: each run of the agent takes the next number, and writes only while it holds it.
    attempt           integer NOT NULL DEFAULT 0,
    -- Runs since the last one that stored a step or handed the job back.
    stalls            integer NOT NULL DEFAULT 0,
    last_seq          integer NOT NULL DEFAULT 1,
    compacted         boolean NOT NULL DEFAULT false,
    -- The outbox: the workflow is owed a signal, and the reconciler looks at the job at due_at.
    wake              boolean NOT NULL DEFAULT false,
    due_at            timestamptz,
    watched           boolean NOT NULL,
    client_until      timestamptz,

    model_calls       integer NOT NULL DEFAULT 0,
    subagent_calls    integer NOT NULL DEFAULT 0,
    input_tokens      bigint NOT NULL DEFAULT 0,
    output_tokens     bigint NOT NULL DEFAULT 0,
    cached_tokens     bigint NOT NULL DEFAULT 0,
    estimated         boolean NOT NULL DEFAULT false,
    active_ms         bigint NOT NULL DEFAULT 0,
    UNIQUE (session_id, turn)
) WITH (fillfactor = 80);
-- A large plan lives outside the row, so that a checkpoint does not copy it.
ALTER TABLE jobs ALTER plan SET STORAGE EXTERNAL;
ALTER TABLE sessions ADD FOREIGN KEY (parent_job_id) REFERENCES jobs ON DELETE CASCADE;
CREATE INDEX ON jobs (project_id, id);
CREATE INDEX ON jobs (project_id, status, id);
CREATE INDEX ON jobs (project_id, agent, id);
CREATE INDEX ON jobs (project_id, subject, id) WHERE subject IS NOT NULL;
CREATE INDEX ON jobs (project_id, tenant_id, id) WHERE tenant_id IS NOT NULL;
CREATE INDEX ON jobs (project_id, callback_status, id) WHERE callback_status IS NOT NULL;
CREATE INDEX ON jobs (source_id, id) WHERE source_id IS NOT NULL;
CREATE INDEX ON jobs (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ON jobs (root_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ON jobs (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX one_run_per_schedule ON jobs (source_id) WHERE source = 'schedule' AND finished_at IS NULL;

CREATE TABLE steps (
    job_id     uuid NOT NULL REFERENCES jobs ON DELETE CASCADE,
    seq        integer NOT NULL,
    kind       text NOT NULL,
    call_id    text,
    data       bytea NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (job_id, seq)
);
ALTER TABLE steps ALTER data SET STORAGE EXTERNAL;
-- A call is sent, decided and answered once each, whoever races to do it.
CREATE UNIQUE INDEX one_step_per_call ON steps (call_id, kind) WHERE call_id IS NOT NULL;

CREATE TABLE receipts (
    key_hash         bytea PRIMARY KEY,
    fingerprint_hash bytea,
    job_id           uuid NOT NULL REFERENCES jobs ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    expires_at       timestamptz
);
CREATE INDEX ON receipts (job_id);

-- Callbacks and events that are still owed. A row goes when its last attempt is logged.
CREATE TABLE outbox (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL,
    job_id     uuid REFERENCES jobs ON DELETE CASCADE,
    kind       text NOT NULL,
    -- Null for a callback, whose body is read off its job.
    event      bytea,
    -- False while the job's own workflow is the one to deliver it.
    standalone boolean NOT NULL,
    outcomes   text[] NOT NULL DEFAULT '{}',
    due_at     timestamptz NOT NULL
);
CREATE INDEX ON outbox (job_id);
CREATE INDEX ON outbox (due_at);

CREATE TABLE deliveries (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL,
    kind       text NOT NULL,
    name       text NOT NULL,
    job_id     uuid REFERENCES jobs ON DELETE CASCADE,
    failed     boolean NOT NULL,
    data       bytea NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON deliveries (project_id, kind, id);
CREATE INDEX ON deliveries (project_id, kind, name, id);
CREATE INDEX ON deliveries (project_id, kind, id) WHERE failed;
CREATE INDEX ON deliveries (job_id);
