-- Those of $cards that $typed names: in full, or else by some of their words, as H100 does.
SELECT card
FROM (SELECT unnest($cards::VARCHAR[]) AS card) AS cards
WHERE len(card_words($typed)) > 0
    AND (same_card(card, $typed) OR list_has_all(card_words(card), card_words($typed)))
QUALIFY rank() OVER (ORDER BY same_card(card, $typed) NULLS LAST) = 1
