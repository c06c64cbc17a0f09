-- One row per state that a row of a kernel's board has had.
CREATE VIEW internal.board_versions AS
SELECT b.* REPLACE (c.gpu AS gpu), coalesce(c.card, b.gpu) AS card, b.removed_by IS NULL AS is_held
FROM board_history AS b
LEFT JOIN cards AS c ON c.stated = b.gpu;
