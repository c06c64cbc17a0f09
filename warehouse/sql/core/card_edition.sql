-- The words of a card's name that make it another product than the name without them.
CREATE MACRO internal.card_edition(card) AS
regexp_extract_all(upper(replace(card, '_', ' ')), '\b(3E|ADA|D|GRE|LAPTOP|MIG|NVL|SFF|SUPER|TI|XTX?)\b');
