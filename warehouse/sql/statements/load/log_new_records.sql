-- Of equal latencies, the earlier result holds the record.
INSERT INTO change_log BY NAME
WITH contenders AS NOT MATERIALIZED (
    SELECT
        *,
        coalesce(unrounded_ns, latency_ns) AS exact_ns,
        greatest(added_by, $first - 1) AS since,
        coalesce(removed_by, $ingest + 1) AS gone
    FROM record_history
    WHERE source = $source AND reason IS NULL AND host IS NULL AND 'shared_name' NOT IN flags
        AND gone >= $first
),

-- A result never holds the record if a faster one came no later, and stays.
bars AS (
    SELECT
        comparison_key, operation, since,
        min(min(exact_ns) FILTER (WHERE removed_by IS NULL))
            OVER (PARTITION BY comparison_key, operation ORDER BY since) AS bar_ns
    FROM contenders
    GROUP BY comparison_key, operation, since
),

fastest AS MATERIALIZED (
    FROM contenders JOIN bars USING (comparison_key, operation, since)
    WHERE exact_ns <= coalesce(bar_ns, exact_ns)
),

moments AS (
    FROM (SELECT DISTINCT comparison_key, operation, unnest([since, gone]) AS ingest_id FROM fastest)
    JOIN fastest USING (comparison_key, operation)
    WHERE ingest_id BETWEEN $first AND $ingest
),

holders AS (
    SELECT DISTINCT ON (comparison_key, operation, ingest_id) * FROM moments
    WHERE since <= ingest_id AND ingest_id < gone
    ORDER BY exact_ns, observed_at, external_id
),

former AS (
    SELECT DISTINCT ON (comparison_key, operation, ingest_id) * FROM moments
    WHERE since < ingest_id AND ingest_id <= gone
    ORDER BY exact_ns, observed_at, external_id
)

SELECT
    ingest_id,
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
ANTI JOIN former USING (ingest_id, record_key)
LEFT JOIN former AS f USING (comparison_key, operation, ingest_id);
