-- Of equal latencies, the earlier result holds the record.
INSERT INTO change_log BY NAME
WITH contenders AS NOT MATERIALIZED (
    SELECT
        *,
        coalesce(unrounded_ns, latency_ns) AS exact_ns,
        removed_by IS NULL AS is_after,
        added_by <> $ingest AS is_before
    FROM record_history
    WHERE source = $source AND reason IS NULL AND host IS NULL AND 'shared_name' NOT IN flags
        AND coalesce(removed_by, $ingest) = $ingest
),

best AS (
    SELECT
        comparison_key,
        operation,
        min(exact_ns) FILTER (WHERE is_after) AS after_ns,
        min(exact_ns) FILTER (WHERE is_before) AS before_ns
    FROM contenders
    GROUP BY comparison_key, operation
    HAVING NOT bool_and(is_before AND is_after)
),

fastest AS MATERIALIZED (
    SELECT contenders.*, after_ns, before_ns
    FROM contenders
    JOIN best USING (comparison_key, operation)
    WHERE exact_ns IN (after_ns, before_ns)
),

holders AS (
    SELECT DISTINCT ON (comparison_key, operation) * FROM fastest
    WHERE is_after AND exact_ns = after_ns
    ORDER BY comparison_key, operation, observed_at, external_id
),

former AS (
    SELECT DISTINCT ON (comparison_key, operation) * FROM fastest
    WHERE is_before AND exact_ns = before_ns
    ORDER BY comparison_key, operation, observed_at, external_id
)

SELECT
    $ingest AS ingest_id,
    $source AS source,
    'new_record' AS change,
    if(h.exact_ns > f.exact_ns, 'the former record no longer stands', NULL) AS detail,
    h.external_id,
    h.operation,
    h.implementation,
    h.user_id,
    h.stack,
    h.run_digest,
    h.latency_ns,
    h.sol_score,
    f.implementation AS previous_implementation,
    f.user_id AS previous_user_id,
    f.latency_ns AS previous_latency_ns,
    f.sol_score AS previous_sol_score
FROM holders AS h
LEFT JOIN former AS f USING (comparison_key, operation)
WHERE h.record_key NOT IN (SELECT record_key FROM former);
