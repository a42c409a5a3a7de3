-- +goose Up

-- A reproduction is a study that brings its own tables.
ALTER TABLE studies
    ALTER dataset_id DROP NOT NULL,
    ADD reproduction text,
    ADD quick        boolean NOT NULL DEFAULT false,
    ADD notes        json,
    -- Kept once every run has ended.
    ADD report       json;
CREATE INDEX ON studies (reproduction, created_at DESC) WHERE reproduction IS NOT NULL;

-- Deferred, since studies refer to datasets too, and a restore fills one table at a time.
ALTER TABLE datasets ADD study_id text REFERENCES studies ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
CREATE INDEX ON datasets (study_id) WHERE study_id IS NOT NULL;

-- The run's place in the published table.
ALTER TABLE runs ADD trial json;
