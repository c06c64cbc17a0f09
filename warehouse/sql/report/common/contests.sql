-- The contests of operations without a kernel id. Those with one have a view of their own.
SELECT
    source,
    operation,
    substr(comparison_key, 8, 12) AS contest,
    workload AS label,
    gpu,
    stack,
    user_id::VARCHAR AS team,
    holder,
    latency_ns,
    observed_at,
    substr(run_digest, 8, 12) AS run,
    group_size,
    count(*) OVER () AS total
FROM standing_records
JOIN workload_labels USING (source, operation, workload_digest)
ANTI JOIN (FROM operations WHERE kernel_id IS NOT NULL) USING (source, operation)
WHERE source <> 'local'
ORDER BY group_size DESC, source, operation, latency_ns, comparison_key
LIMIT 20000;
