-- One row per source and operation, with its family in the vocabulary.
CREATE TABLE internal.operation_families (
    source VARCHAR NOT NULL,
    operation VARCHAR NOT NULL,
    family VARCHAR
);
