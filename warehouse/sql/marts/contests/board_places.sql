-- One row per source, user, comparison key and operation, with the user's row on its board.
-- key: source, operation, comparison_key, user_id
CREATE VIEW internal.board_places AS
SELECT
    source,
    operation,
    comparison_key,
    user_id,
    min(board_rank) AS board_rank,
    arg_min(sol_score, board_rank) AS board_score
FROM stored_ranks
JOIN record_versions USING (version)
WHERE board_rank IS NOT NULL
GROUP BY source, operation, comparison_key, user_id;
