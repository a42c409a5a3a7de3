-- +goose Up

-- What a row counts towards its workspace's storage. The indexes sum it without reading the rows.
ALTER TABLE datasets ADD bytes bigint NOT NULL GENERATED ALWAYS AS (octet_length(file) + 2000) STORED;
ALTER TABLE runs ADD bytes bigint NOT NULL GENERATED ALWAYS AS
    (coalesce(octet_length(model), 0)::bigint + coalesce(octet_length(source), 0) + coalesce(octet_length(detail::text), 0) + 2000) STORED;
CREATE INDEX ON datasets (workspace_id) INCLUDE (bytes);
CREATE INDEX ON runs (workspace_id) INCLUDE (bytes);

-- The list of runs leaves out those of studies, of which there may be a hundred times as many.
DROP INDEX runs_workspace_id_created_at_id_idx;
CREATE INDEX ON runs (workspace_id, created_at DESC, id DESC) WHERE study_id IS NULL;
