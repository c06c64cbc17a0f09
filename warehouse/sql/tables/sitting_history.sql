-- One row per state that a source's account of a sitting has had.
CREATE TABLE internal.sitting_history (
    host VARCHAR NOT NULL,
    machine VARCHAR NOT NULL,
    "commit" VARCHAR,
    "release" VARCHAR,
    commit_position BIGINT,
    committed_at TIMESTAMPTZ
);
