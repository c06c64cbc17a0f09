-- One row per content and address in the archive.
CREATE TABLE internal.raw_file_log (
    source VARCHAR NOT NULL,
    ingest_id INTEGER NOT NULL,
    raw_sha256 VARCHAR NOT NULL,
    address VARCHAR NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL
);
