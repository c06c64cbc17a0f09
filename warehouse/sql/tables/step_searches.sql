-- One row per machine whose steps are in step_store.
-- @fingerprint That of machine_fingerprints when they were searched for.
-- @stretches What each stretch of its history gave, as JSON, so that it need not be searched again.
CREATE TABLE internal.step_searches (
    source VARCHAR NOT NULL,
    machine VARCHAR NOT NULL,
    fingerprint VARCHAR NOT NULL,
    stretches VARCHAR NOT NULL DEFAULT '{}'
);
