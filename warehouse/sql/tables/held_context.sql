-- One row per operation or user that upstream has lost, and that stays for as long as its results
-- in held_losses do.
-- @connector Whose ingests tell of it.
-- @target The history table that has its rows.
-- @subject The workload's digest, or the user's id.
CREATE TABLE internal.held_context (
    connector VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    subject VARCHAR NOT NULL
);
