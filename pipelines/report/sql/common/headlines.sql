-- Disqualifications, and leads and records that changed hands, in the 30 days up to the newest
-- ingest. A result that a source's first ingest found disqualified is no news.
SELECT
    if(change = 'excluded', 'disqualified', change) AS change,
    seen_at,
    source,
    operation,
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
FROM changes
WHERE source <> 'local'
    AND seen_at >= (SELECT max(published_at) - INTERVAL 30 DAY FROM ingests WHERE source <> 'local')
    AND CASE change
        WHEN 'excluded' THEN reason = 'disqualified'
            AND ingest_id NOT IN (SELECT min(ingest_id) FROM changes GROUP BY source)
        WHEN 'new_leader' THEN true
        WHEN 'new_record' THEN coalesce(
            previous_user_id <> user_id, previous_implementation <> implementation
        )
    END
ORDER BY seen_at DESC, change, source, operation, stack DESC, external_id, run_digest
LIMIT 5000;
