-- The words of a card's name that tell it from other cards, in capitals. Internal.
CREATE MACRO card_words(card) AS
regexp_extract_all(
    regexp_replace(
        upper(replace(card, '_', ' ')), '\b(NVIDIA|AMD|TESLA|GEFORCE|INSTINCT|GPU|UNKNOWN)\b', '', 'g'
    ),
    '[A-Z0-9]+'
);
