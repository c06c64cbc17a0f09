-- One row per name that a source has given a data type, with the vocabulary's name for it.
CREATE TABLE internal.dtype_spellings (
    stated VARCHAR NOT NULL,
    dtype VARCHAR
);
