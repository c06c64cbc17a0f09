-- The contests of the sources other than SOL-ExecBench, which has a view of its own.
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
WHERE source NOT IN ('sol-execbench', 'local')
ORDER BY group_size DESC, source, operation, latency_ns, comparison_key
LIMIT 20000;
