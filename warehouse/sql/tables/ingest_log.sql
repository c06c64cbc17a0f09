-- One row per ingest that is loaded.
CREATE TABLE internal.ingest_log (
    ingest_id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    journal VARCHAR NOT NULL,
    address VARCHAR NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    finished_at TIMESTAMPTZ,
    facts JSON NOT NULL,
    published_at TIMESTAMPTZ
);
