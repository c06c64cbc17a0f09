-- One row per ingest that passed the checks as it was loaded.
CREATE TABLE internal.checked_ingests (
    ingest_id INTEGER NOT NULL
);
