-- Whether two names are of one card. It is null where a name is missing, or only says less than
-- the other, as H100 does beside H100 PCIe.
CREATE MACRO internal.same_card(a, b) AS
CASE
    WHEN a = b THEN nullif(len(card_words(a)) > 0, false)
    WHEN regexp_matches(upper(a), '^AMD') AND regexp_matches(upper(b), '^(NVIDIA|TESLA)')
        OR regexp_matches(upper(b), '^AMD') AND regexp_matches(upper(a), '^(NVIDIA|TESLA)') THEN false
    WHEN len(card_words(a)) = 0 OR len(card_words(b)) = 0 THEN NULL
    WHEN array_to_string(card_words(a), '') = array_to_string(card_words(b), '') THEN true
    WHEN card_edition(a) <> card_edition(b) THEN false
    WHEN NOT list_has_all(card_words(a), card_words(b))
        AND NOT list_has_all(card_words(b), card_words(a)) THEN false
END;
