-- One row per credit that a source has had.
CREATE TABLE internal.source_history (
    source VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    added_by INTEGER NOT NULL,
    removed_by INTEGER,
    title VARCHAR NOT NULL,
    publisher VARCHAR NOT NULL,
    url VARCHAR NOT NULL,
    licence VARCHAR NOT NULL
);
