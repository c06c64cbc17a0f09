-- One row per upstream record that was seen but neither counted nor excluded. It is
-- empty in a published file, since a row here blocks publishing.
CREATE TABLE internal.unaccounted (
    source VARCHAR NOT NULL,
    ingest_id INTEGER NOT NULL,
    scope VARCHAR NOT NULL,
    external_id VARCHAR NOT NULL
);
