-- Each team's current rankings. The last places are the first to be cut.
SELECT
    source,
    user_id::VARCHAR AS team,
    operation,
    substr(comparison_key, 8, 12) AS contest,
    workload AS label,
    collection,
    card AS gpu,
    stack,
    place,
    entrants,
    latency_ns,
    holds_record,
    record_holder,
    round(gap, 6) AS gap,
    board_rank,
    leads,
    sol_score,
    round(speedup_to_next, 6) AS speedup_to_next,
    round(score_gain, 6) AS score_gain,
    substr(run_digest, 8, 12) AS run,
    count(*) OVER () AS total
FROM team_kernels
ORDER BY least(place, board_rank), source, operation, comparison_key, user_id
LIMIT 50000;
