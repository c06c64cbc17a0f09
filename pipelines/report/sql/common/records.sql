-- Each contest's records, newest first. The oldest are the first to be cut.
SELECT
    substr(comparison_key, 8, 12) AS contest,
    operation,
    source,
    observed_at,
    user_id::VARCHAR AS team,
    holder,
    latency_ns,
    improvement,
    substr(run_digest, 8, 12) AS run,
    count(*) OVER () AS total
FROM record_progression
WHERE source <> 'local'
ORDER BY max(step) OVER (PARTITION BY source, comparison_key, operation) - step, run_digest
LIMIT 30000;
