-- One row per row that a collection's board has now.
CREATE VIEW internal.held_collection_rows AS
SELECT b.* REPLACE (c.gpu AS gpu), coalesce(c.card, b.gpu) AS card
FROM collection_history AS b
LEFT JOIN cards AS c ON c.stated = b.gpu
WHERE b.removed_by IS NULL;
