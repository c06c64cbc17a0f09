-- One row per state that a source's account of a sitting has had. The columns from sitting_id on are
-- for a host that has several sittings.
-- @base_commit The newest commit of the main branch that a sitting outside the history builds on.
-- @first_measured_at When it was first timed, if that is stated. Timing it again does not move it.
-- @arrival Its place in the order of its host's imports, and of the commits in one file.
CREATE TABLE internal.sitting_history (
    host VARCHAR NOT NULL,
    machine VARCHAR NOT NULL,
    "commit" VARCHAR,
    "release" VARCHAR,
    commit_position BIGINT,
    committed_at TIMESTAMPTZ,
    sitting_id VARCHAR,
    is_history BOOLEAN DEFAULT true,
    base_commit VARCHAR,
    base_position BIGINT,
    base_committed_at TIMESTAMPTZ,
    first_measured_at TIMESTAMPTZ,
    first_imported_at TIMESTAMPTZ,
    imported_at TIMESTAMPTZ,
    arrival BIGINT,
    short_name VARCHAR,
    kind VARCHAR
);
