-- +goose Up

-- Whether every table of a reproduction is generated or a known public one. Only then may visitors see it.
-- NULL counts as false, and marks one that the program has yet to check.
ALTER TABLE studies ADD public_tables boolean;

-- A kept report may rest on tables that were deleted since, which no check could see. It is made again from the runs.
UPDATE studies SET report = NULL WHERE report IS NOT NULL;
