-- In the 30 days up to the newest ingest: leads and records that changed hands, disqualified results
-- that count again, and records that their holders improved.
WITH recent AS (
    FROM changes
    WHERE source <> 'local'
        AND seen_at >= (SELECT max(published_at) - INTERVAL 30 DAY FROM ingests WHERE source <> 'local')
),

restored AS (
    SELECT r.*
    FROM recent AS r
    ASOF JOIN (FROM changes WHERE change = 'excluded') AS e
        ON e.source = r.source AND e.external_id = r.external_id AND e.ingest_id < r.ingest_id
    SEMI JOIN counted_entries AS c ON c.source = r.source AND c.external_id = r.external_id
    WHERE r.change = 'restored' AND e.reason = 'disqualified'
),

told AS (
    SELECT *, 'restored' AS headline FROM restored
    UNION ALL
    SELECT
        *,
        CASE
            WHEN change = 'new_leader'
                OR coalesce(previous_user_id <> user_id, previous_implementation <> implementation)
                THEN 'handover'
            WHEN latency_ns < previous_latency_ns THEN 'improved'
        END AS headline
    FROM recent
    WHERE change IN ('new_leader', 'new_record') AND headline IS NOT NULL
)

SELECT
    headline,
    change,
    seen_at,
    source,
    operation,
    substr(contest_of(told.run_digest), 8, 12) AS contest,
    external_id,
    substr(run_digest, 8, 12) AS run,
    user_id::VARCHAR AS team,
    implementation,
    stack,
    latency_ns,
    sol_score,
    previous_user_id::VARCHAR AS previous_team,
    previous_implementation,
    previous_latency_ns,
    previous_sol_score,
    detail,
    count(*) OVER () AS total
FROM told
ORDER BY headline = 'improved', seen_at DESC, change, source, operation, stack DESC, external_id, run_digest
LIMIT 5000;
