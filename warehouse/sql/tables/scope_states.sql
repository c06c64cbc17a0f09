-- One row per scope: what its connector remembers between ingests.
-- @fingerprint The hash of the replies last loaded; equal replies are skipped.
-- @state The connector's own JSON.
CREATE TABLE internal.scope_states (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    fingerprint VARCHAR,
    state VARCHAR NOT NULL
);
