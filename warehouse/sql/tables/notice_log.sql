-- One row per failure or warning of an ingest.
CREATE TABLE internal.notice_log (
    ingest_id INTEGER NOT NULL,
    level VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    message VARCHAR NOT NULL
);
