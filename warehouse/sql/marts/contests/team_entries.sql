-- One row per source, user, comparison key and operation, with the user's best figures there. The
-- latency and the score can belong to different results. Delisted kernels are left out.
-- key: source, user_id, comparison_key, operation
-- @sol_score The user's score on NVIDIA's board or, off the board, their highest. The board comes
--   first because a result that has left it is not scored again when the bounds are revised.
CREATE VIEW internal.team_entries AS
-- This passes over every result, so it groups by as little as it can and joins the rest later.
WITH entered AS (
    SELECT
        source,
        operation,
        comparison_key,
        user_id,
        count(*) AS results,
        min(latency_ns) AS latency_ns,
        max(sol_score) AS highest_score
    FROM counted_entries
    WHERE user_id IS NOT NULL
    GROUP BY source, operation, comparison_key, user_id
)

SELECT
    operation,
    gpu,
    card,
    stack,
    workload_digest,
    comparison_key,
    user_id,
    results,
    latency_ns,
    coalesce(board_score, highest_score) AS sol_score,
    board_rank,
    source
FROM entered
LEFT JOIN board_places USING (source, operation, comparison_key, user_id)
JOIN (
    SELECT source, operation, comparison_key, gpu, card, stack, workload_digest FROM standing_records
) AS contests USING (source, operation, comparison_key);
