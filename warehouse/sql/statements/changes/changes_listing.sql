-- The newest changes of each kind and source. Records that changed hands come before first records.
WITH listed AS MATERIALIZED (
    SELECT
        *,
        count(*) OVER (PARTITION BY change, source) AS of_its_kind,
        row_number() OVER (
            PARTITION BY change, source
            ORDER BY seen_at DESC, previous_user_id IS NULL, operation, stack DESC, latency_ns, external_id
        ) AS turn
    FROM changes_since($since)
    WHERE $team::BIGINT IS NULL OR (source = $source AND $team IN (user_id, previous_user_id))
    QUALIFY turn <= coalesce($limit::BIGINT, turn)
),

-- What tells an operation's rankings apart. A KernelBench problem has one workload.
settings AS (
    SELECT DISTINCT ON (run_digest)
        run_digest, gpu, card, CASE WHEN source <> 'kernelbench' THEN workload END AS workload
    FROM record_versions
    LEFT JOIN workload_labels USING (source, operation, workload_digest)
    WHERE run_digest IN (SELECT run_digest FROM listed)
)

SELECT listed.* EXCLUDE (turn), gpu, card, workload
FROM listed
LEFT JOIN settings USING (run_digest)
ORDER BY source DESC, change, turn;
