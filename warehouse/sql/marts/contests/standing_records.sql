-- One row per comparison key and operation of a contest: the entry that holds the latency record
-- now. Of equal latencies, the earlier holds it. A delisted kernel has none.
-- key: source, comparison_key, operation
CREATE VIEW internal.standing_records AS
WITH beside_shared_name AS (
    SELECT version FROM record_versions
    SEMI JOIN (FROM record_versions WHERE 'shared_name' IN flags) USING (comparison_key)
)

SELECT
    coalesce(e.kernel_id, o.kernel_id) AS kernel_id,
    operation,
    gpu,
    card,
    stack,
    user_id,
    coalesce(username, implementation) AS holder,
    latency_ns,
    sol_score,
    observed_at,
    external_id,
    run_digest,
    comparison_key,
    workload_digest,
    source,
    group_size
FROM dated_entries AS e
JOIN (FROM stored_ranks WHERE rank = 1 OR version IN (FROM beside_shared_name)) USING (version)
SEMI JOIN listed_operations USING (source, operation)
LEFT JOIN teams USING (source, user_id)
LEFT JOIN operations AS o USING (source, operation, workload_digest)
QUALIFY row_number() OVER (
    PARTITION BY source, comparison_key, operation ORDER BY exact_ns, observed_at, external_id
) = 1;
