-- The newest changes of one kind. Records that changed hands come before first records.
WITH listed AS MATERIALIZED (
    SELECT *
    FROM changes_since($since)
    WHERE change = $change AND source = $source
        AND ($team::BIGINT IS NULL OR user_id = $team OR previous_user_id = $team)
    ORDER BY seen_at DESC, previous_user_id IS NULL, operation, stack DESC, latency_ns, external_id
    LIMIT $limit
),

-- What tells an operation's rankings apart. A KernelBench problem has one workload.
settings AS (
    SELECT DISTINCT ON (run_digest)
        run_digest, gpu, if(source = 'kernelbench', NULL, workload) AS workload
    FROM record_history
    LEFT JOIN workload_labels USING (source, operation, workload_digest)
    WHERE source = $source AND run_digest IN (SELECT run_digest FROM listed)
)

SELECT listed.*, gpu, workload
FROM listed
LEFT JOIN settings USING (run_digest)
ORDER BY seen_at DESC, previous_user_id IS NULL, operation, stack DESC, latency_ns, external_id;
