-- One row per row of a collection's official board, reference rows included.
-- key: source, collection_id, card, stack, user_id, username
CREATE VIEW internal.collection_boards AS
SELECT
    c.collection_id,
    c.collection,
    c.gpu,
    c.card,
    c.stack,
    c.board_rank,
    c.user_id IS NULL AS is_reference,
    c.user_id,
    coalesce(u.username, c.username) AS username,
    c.sol_score,
    c.solved_count,
    c.solved_total,
    c.submitted_at,
    c.source
FROM held_collection_rows AS c
LEFT JOIN teams AS u ON u.source = c.source AND u.user_id = c.user_id;
