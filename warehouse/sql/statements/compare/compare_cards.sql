-- Those of $cards that $typed names, in their source's spelling or the vocabulary's: in full, or
-- else by some of their words, as H100 does.
SELECT DISTINCT stated
FROM (SELECT stated, unnest([stated, card]) AS name FROM cards) AS spellings
WHERE list_contains($cards::VARCHAR[], stated) AND len(card_words($typed)) > 0
    AND (same_card(name, $typed) OR list_has_all(card_words(name), card_words($typed)))
QUALIFY rank() OVER (ORDER BY same_card(name, $typed) IS NOT TRUE) = 1
