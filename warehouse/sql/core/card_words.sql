-- The words of a card's name that tell it from other cards, in capitals.
CREATE MACRO internal.card_words(card) AS
regexp_extract_all(
    regexp_replace(
        -- Its driver does not say that this H100 is the SXM one. Since the A100, a card has one socket.
        regexp_replace(
            regexp_replace(upper(replace(card, '_', ' ')), 'H100\W+80GB\W+HBM3', 'H100 SXM 80GB HBM3'),
            'SXM[4-9]', 'SXM'
        ),
        '\b(NVIDIA|AMD|TESLA|GEFORCE|INSTINCT|GPU|UNKNOWN)\b', '', 'g'
    ),
    '[A-Z0-9]+'
);
