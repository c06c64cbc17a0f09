-- One row per name that a source has given a card, with the vocabulary's name for it.
CREATE TABLE internal.card_spellings (
    stated VARCHAR NOT NULL,
    gpu VARCHAR,
    gpu_variant VARCHAR
);
