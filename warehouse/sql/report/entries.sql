-- Each kernel's ten fastest teams.
WITH fastest AS (
    SELECT
        *,
        row_number() OVER (contest ORDER BY latency_ns, board_rank, user_id) AS place,
        latency_ns / min(latency_ns) OVER contest - 1 AS gap
    FROM (FROM team_entries WHERE source = 'sol-execbench')
    WINDOW contest AS (PARTITION BY comparison_key, operation)
    QUALIFY place <= 10
)

SELECT
    kernel_id,
    right(comparison_key, 12) AS key_end,
    username,
    latency_ns,
    gap,
    sol_score,
    board_rank
FROM fastest
JOIN operations USING (source, operation, workload_digest)
LEFT JOIN users USING (user_id)
WHERE is_current
ORDER BY kernel_id, comparison_key, place;
