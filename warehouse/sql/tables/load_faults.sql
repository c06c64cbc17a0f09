-- One row per source whose newest ingests could not be loaded.
CREATE TABLE internal.load_faults (
    source VARCHAR NOT NULL,
    message VARCHAR NOT NULL
);
