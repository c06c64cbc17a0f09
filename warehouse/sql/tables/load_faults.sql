-- One row per source whose newest ingests could not be loaded. Query source_health instead.
CREATE TABLE load_faults (
    source VARCHAR NOT NULL,
    message VARCHAR NOT NULL
);
