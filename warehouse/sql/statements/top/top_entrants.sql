-- `workload` tells the rankings of one host or GPU apart.
WITH sizes AS (
    SELECT
        workload_digest,
        min(array_to_string([e.key || '=' || e.value FOR e IN map_entries(axes)], ' ')) AS axes
    FROM workloads
    WHERE operation = $operation AND source = $source
    GROUP BY workload_digest
),

labels AS (
    SELECT
        workload_digest,
        CASE
            WHEN problem_uri IS NOT NULL THEN 'problem version ' || workload_digest[8:19]
            WHEN starts_with(title, operation || ' · ')
                THEN concat_ws(' ', replace(title[len(operation) + 4:], ' · ', ' '), description)
            WHEN workloads > 1 THEN workloads || ' workloads'
            ELSE axes
        END AS workload
    FROM operations
    LEFT JOIN sizes USING (workload_digest)
    WHERE operation = $operation AND source = $source
)

SELECT l.*, workload, r.observed_at AS record_at
FROM leaderboard AS l
JOIN labels USING (workload_digest)
LEFT JOIN standing_records AS r USING (source, operation, comparison_key)
WHERE operation = $operation AND source = $source
ORDER BY
    is_current DESC, CASE WHEN host IS NULL THEN l.stack END DESC, contains(host, '/'),
    count(DISTINCT workload_digest) FILTER (WHERE is_current) OVER (PARTITION BY host) DESC, host, l.gpu,
    regexp_replace(workload, '\d+', '', 'g'),
    [TRY_CAST(n AS BIGINT) FOR n IN regexp_extract_all(workload, '\d+')],
    comparison_key, place, l.run_digest IS DISTINCT FROM r.run_digest, measured_at, l.external_id,
    l.run_digest;
