-- One row per result that upstream has lost among many, and that counts until a later ingest
-- agrees.
-- @connector Whose ingests tell of it.
-- @lost_since When the first ingest that lacked it began.
-- @reason What it will be excluded as; null if it will just be removed.
CREATE TABLE internal.held_losses (
    connector VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    version BIGINT NOT NULL,
    lost_since TIMESTAMPTZ NOT NULL,
    reason VARCHAR,
    detail VARCHAR,
    raw_sha256 VARCHAR
);
