-- One row per ingest that rank_store takes account of.
CREATE TABLE internal.ranked_ingests (
    ingest_id INTEGER NOT NULL
);
