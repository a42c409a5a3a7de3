-- +goose Up

-- The number of features that a finished run's network takes, from which the memory of its views is estimated.
-- It is set when a run finishes. A finished run that lacks it was stored before models were measured for rows,
-- and the program checks that run before anyone sees it.
ALTER TABLE runs ADD features integer;
CREATE INDEX runs_unchecked ON runs (dataset_id) WHERE features IS NULL AND detail IS NOT NULL;
