-- One row per machine whose steps are in step_store.
-- @fingerprint That of machine_fingerprints when they were searched for.
CREATE TABLE internal.step_searches (
    source VARCHAR NOT NULL,
    machine VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL
);
