-- A kernel is watched from the first ingest of the leaderboard itself that read it.
WITH watched AS (
    SELECT kernel_id, min(started_at) AS watched_from
    FROM operation_versions
    JOIN logged_ingests ON ingest_id = added_by AND logged_ingests.source = 'sol-execbench'
    GROUP BY kernel_id
),

overflows AS (
    SELECT scope, count(DISTINCT ingest_id) AS overflows
    FROM logged_notices
    WHERE kind = 'overflow'
    GROUP BY scope
)

SELECT
    k.kernel_id,
    substr(k.comparison_key, 8, 12) AS contest,
    k.operation,
    k.collection,
    k.family,
    o.models,
    k.card AS gpu,
    k.stack,
    k.entrants,
    k.top_score,
    k.top_score_user_id::VARCHAR AS top_score_team,
    k.top_score_holder,
    k.record_ns,
    k.record_user_id::VARCHAR AS record_team,
    k.record_holder,
    k.record_at,
    k.record_age_days,
    k.baseline_ns,
    k.bound_ns,
    k.headroom,
    watched_from,
    overflows
FROM kernel_overview AS k
JOIN operations AS o USING (kernel_id, operation, workload_digest)
LEFT JOIN watched USING (kernel_id)
LEFT JOIN overflows ON scope = 'kernel/' || k.kernel_id
ORDER BY k.is_current_stack DESC, k.card, k.stack DESC, k.entrants DESC, k.kernel_id;
