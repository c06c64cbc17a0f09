-- Did a team lose a record? One row per latency record that passed from one user to another
-- between two ingests. A record that was excluded and left no successor is only in changes.
-- key: seen_at, source, run_digest
CREATE VIEW internal.lost_records AS
WITH lost AS MATERIALIZED (
    FROM changes
    WHERE NOT is_import(source) AND change = 'new_record'
        AND previous_user_id IS NOT NULL AND previous_user_id IS DISTINCT FROM user_id
),

settings AS (FROM run_settings((SELECT list(run_digest) FROM lost)))

SELECT
    seen_at,
    operation,
    stack,
    previous_user_id AS user_id,
    previous_implementation AS username,
    previous_latency_ns AS latency_ns,
    c.user_id AS taken_by_user_id,
    implementation AS taken_by,
    c.latency_ns AS new_latency_ns,
    CASE WHEN c.latency_ns < previous_latency_ns THEN 'beaten' ELSE 'no longer stands' END AS cause,
    external_id,
    run_digest,
    source,
    gpu,
    card,
    workload
FROM lost AS c
LEFT JOIN settings USING (run_digest);
