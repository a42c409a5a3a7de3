-- +goose Up

-- What lets an owner tell a workspace's keys apart, and revoke one. Keys that exist already have no kind and no date.
ALTER TABLE workspace_keys
    ADD id         text NOT NULL UNIQUE DEFAULT left(md5(gen_random_uuid()::text), 16),
    ADD kind       text NOT NULL DEFAULT 'unknown',
    ADD name       text NOT NULL DEFAULT '',
    ADD created_at timestamptz,
    ADD used_at    timestamptz;
ALTER TABLE workspace_keys ALTER id DROP DEFAULT, ALTER kind DROP DEFAULT, ALTER created_at SET DEFAULT clock_timestamp();

-- An unused link goes with the key that made it, or the holder of a revoked key could come back through it.
ALTER TABLE tickets
    ADD id         text NOT NULL UNIQUE DEFAULT left(md5(gen_random_uuid()::text), 16),
    ADD made_by    bytea REFERENCES workspace_keys ON DELETE CASCADE,
    ADD created_at timestamptz;
ALTER TABLE tickets ALTER id DROP DEFAULT, ALTER created_at SET DEFAULT clock_timestamp();
CREATE INDEX ON tickets (workspace_id);
CREATE INDEX ON tickets (made_by);
