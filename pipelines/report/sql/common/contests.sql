-- The contests of operations without a kernel id. Those with one have a view of their own.
WITH first_hand AS (
    SELECT o.source, operation, min(started_at) AS watched_from
    FROM operation_versions AS o
    JOIN logged_ingests AS i ON i.ingest_id = o.added_by AND i.source = o.source
    GROUP BY ALL
)

SELECT
    source,
    operation,
    substr(comparison_key, 8, 12) AS contest,
    workload AS label,
    card AS gpu,
    stack,
    user_id::VARCHAR AS team,
    holder,
    latency_ns,
    observed_at,
    substr(run_digest, 8, 12) AS run,
    group_size,
    watched_from,
    count(*) OVER () AS total
FROM standing_records
LEFT JOIN workload_labels USING (source, operation, workload_digest)
LEFT JOIN first_hand USING (source, operation)
ANTI JOIN (FROM operations WHERE kernel_id IS NOT NULL) USING (source, operation)
WHERE source <> 'local'
ORDER BY group_size DESC, source, operation, latency_ns, comparison_key
LIMIT 20000;
