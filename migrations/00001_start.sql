-- +goose Up

-- One row. Its id names this installation's cookie, since cookies ignore ports.
CREATE TABLE installation (id text PRIMARY KEY);
INSERT INTO installation VALUES (left(gen_random_uuid()::text, 8));

CREATE TABLE workspaces (
    id         text PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE workspace_keys (
    hash         bytea PRIMARY KEY,
    workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE
);
CREATE INDEX ON workspace_keys (workspace_id);

-- A one-time link: into a workspace, or, without one, an invitation to start one.
CREATE TABLE tickets (
    hash         bytea PRIMARY KEY,
    workspace_id text REFERENCES workspaces ON DELETE CASCADE,
    expires_at   timestamptz NOT NULL
);

-- Documents are json, not jsonb, which refuses the NUL that a user's cell may hold.
CREATE TABLE datasets (
    id           text PRIMARY KEY,
    workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         text NOT NULL,
    file         bytea NOT NULL,
    row_count    integer NOT NULL,
    reading      json NOT NULL,
    types        json NOT NULL,
    profile      json NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON datasets (workspace_id, created_at DESC, id DESC);
-- Compressing a large file would take several times as long as reading it.
ALTER TABLE datasets ALTER file SET STORAGE EXTERNAL;

-- Runs that repeat a fit over seeds, or compare recipes.
CREATE TABLE studies (
    id           text PRIMARY KEY,
    workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    dataset_id   text NOT NULL REFERENCES datasets ON DELETE CASCADE,
    kind         text NOT NULL,
    name         text NOT NULL,
    -- Runs that it compares but does not own.
    members      text[],
    -- A comparison's share link.
    token        text UNIQUE,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON studies (workspace_id, created_at DESC, id DESC);
CREATE INDEX ON studies (dataset_id);

CREATE TABLE runs (
    id           text PRIMARY KEY,
    workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    dataset_id   text REFERENCES datasets ON DELETE CASCADE,
    study_id     text REFERENCES studies ON DELETE CASCADE,
    -- A run that imports or converts starts from this model file, and fits nothing.
    source       bytea CHECK (source IS NOT NULL OR dataset_id IS NOT NULL),
    conversion   json,
    notes        json,
    name         text NOT NULL,
    spec         json NOT NULL,
    reading      json NOT NULL,
    status       text NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    error        text NOT NULL DEFAULT '',
    progress     json,
    summary      json,
    provenance   json,
    steps        json,
    detail       json,
    model        bytea CHECK ((model IS NOT NULL) = (status = 'done')),
    -- Only this job may write the run. It is replaced when its worker dies.
    job_id       bigint NOT NULL,
    restarts     integer NOT NULL DEFAULT 0,
    heartbeat_at timestamptz NOT NULL DEFAULT now(),
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON runs (workspace_id, created_at DESC, id DESC);
CREATE INDEX ON runs (dataset_id);
CREATE INDEX ON runs (study_id);
CREATE INDEX ON runs (heartbeat_at) WHERE status IN ('queued', 'running');

CREATE TABLE shares (
    id           text PRIMARY KEY,
    run_id       text NOT NULL REFERENCES runs ON DELETE CASCADE,
    token        text NOT NULL UNIQUE,
    include_data boolean NOT NULL,
    view         text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON shares (run_id);
