-- The card that a pair's figures count under. Of two names that may be of one card it is the
-- fuller, so that a side which says only H100 does not pool the other side's SXM and PCIe.
CREATE MACRO internal.card_of_pair(a, b) AS
CASE
    WHEN NOT same_card(a, b) THEN a || ' against ' || b
    WHEN same_card(a, b) IS NULL AND len(card_words(b)) > len(card_words(a)) THEN b
    ELSE coalesce(a, b)
END;
