-- The sums that limits are checked against, and the marks that denials and unknown outcomes leave. See store/totals.go.
CREATE TABLE totals (
    -- A keyed hash of the tool, the limit, whose calls it counts and their arguments.
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL,
    -- Set on a total that means nothing outside its session.
    session_id uuid REFERENCES sessions ON DELETE CASCADE,
    data       bytea NOT NULL,
    expires_at timestamptz
) WITH (fillfactor = 70);
ALTER TABLE totals ALTER data SET STORAGE EXTERNAL;
CREATE INDEX ON totals (session_id) WHERE session_id IS NOT NULL;
CREATE INDEX ON totals (expires_at) WHERE expires_at IS NOT NULL;

-- One row, with the key of those hashes. It is random, so that it outlives a change of the encryption key.
CREATE TABLE totals_key (
    id   uuid PRIMARY KEY,
    data bytea NOT NULL
);

-- The calls whose outcome is unknown, or was until somebody resolved it.
CREATE TABLE unknown_calls (
    id         uuid PRIMARY KEY,
    project_id uuid NOT NULL,
    job_id     uuid NOT NULL REFERENCES jobs ON DELETE CASCADE,
    call_id    text NOT NULL,
    outcome    text NOT NULL,
    data       bytea NOT NULL,
    UNIQUE (job_id, call_id)
);
CREATE INDEX ON unknown_calls (project_id, (outcome = 'unknown'), id);

-- How many of the job's calls are still to be resolved.
ALTER TABLE jobs ADD unknown_calls integer NOT NULL DEFAULT 0;
