-- One row per SOL user, comparison key and operation, with the user's best figures there. The
-- latency and the score can belong to different results.
-- @results Number of the user's results that count.
-- @latency_ns The user's lowest latency, in nanoseconds.
-- @sol_score The user's score on NVIDIA's board or, off the board, their highest. The board comes
--   first because a result that has left it is not scored again when the bounds are revised.
-- @board_rank The user's rank on NVIDIA's board, by score; null if not on it.
CREATE VIEW team_entries AS
SELECT
    operation,
    gpu,
    stack,
    workload_digest,
    comparison_key,
    user_id,
    count(*) AS results,
    min(latency_ns) AS latency_ns,
    coalesce(max(sol_score) FILTER (WHERE board_rank IS NOT NULL), max(sol_score)) AS sol_score,
    min(board_rank) AS board_rank
FROM ranked_runs
WHERE source = 'sol-execbench'
GROUP BY operation, gpu, stack, workload_digest, comparison_key, user_id;
