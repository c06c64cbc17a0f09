SELECT
    source,
    user_id::VARCHAR AS team,
    lost,
    lost_at,
    is_disqualified,
    operation,
    substr(contest_of(l.run_digest), 8, 12) AS contest,
    workload AS label,
    card AS gpu,
    stack,
    taken_by_user_id::VARCHAR AS taken_by_team,
    taken_by,
    latency_ns,
    new_latency_ns,
    sol_score,
    new_score,
    substr(run_digest, 8, 12) AS run,
    count(*) OVER () AS total
FROM team_losses AS l
ORDER BY lost_at DESC, operation, lost, run_digest, user_id
LIMIT 20000;
