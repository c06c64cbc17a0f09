-- One row per time that an ingest gave a stored digest other metadata.
-- @metadata The metadata that the digest had before, as JSON.
CREATE TABLE internal.retitle_log (
    ingest_id INTEGER NOT NULL,
    digest VARCHAR NOT NULL,
    metadata VARCHAR NOT NULL
);
