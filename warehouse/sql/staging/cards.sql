-- One row per name that a source has given a card, with the vocabulary's names for it.
-- key: stated
CREATE VIEW internal.cards AS
SELECT *, nullif(concat_ws(' ', gpu, gpu_variant), '') AS card FROM card_spellings;
