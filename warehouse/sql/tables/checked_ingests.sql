-- One row per ingest that passed the checks as it was loaded. Internal.
CREATE TABLE checked_ingests (
    ingest_id INTEGER NOT NULL
);
