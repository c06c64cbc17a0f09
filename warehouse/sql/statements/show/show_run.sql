-- Kept for programs written against an earlier release. Use the view run_details.
WITH asked AS (FROM record_history WHERE version = $version),

newest AS (
    FROM record_history SEMI JOIN asked USING (source, record_key) WHERE removed_by IS NULL
),

described AS (
    SELECT workloads, problem_uri FROM operation_history
    SEMI JOIN asked USING (source, workload_digest)
    ORDER BY added_by DESC
    LIMIT 1
)

SELECT
    asked.* EXCLUDE (implementation, flags, reason, detail),
    coalesce(teams.username, asked.implementation) AS implementation,
    coalesce(
        (SELECT flags FROM run_versions_as_of('infinity') WHERE version = $version), asked.flags
    ) AS flags,
    newest.run_digest AS newest_digest,
    newest.reason,
    newest.detail,
    rank_store.* EXCLUDE (version),
    described.*,
    sources.title AS source_title,
    sources.publisher,
    sources.url,
    sources.licence
FROM asked
CROSS JOIN described
JOIN sources ON sources.source = asked.source
LEFT JOIN newest ON true
LEFT JOIN teams ON teams.source = asked.source AND teams.user_id = asked.user_id
-- An old digest of unchanged figures still has the result's rank.
LEFT JOIN rank_store ON rank_store.version = newest.version AND newest.latency_ns = asked.latency_ns;
