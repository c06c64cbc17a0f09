-- One row per comparison key and operation of a contest: the entry that holds the latency record
-- now. Of equal latencies, the earlier holds it.
-- @holder The newest name of who holds the record.
CREATE VIEW standing_records AS
SELECT
    kernel_id,
    operation,
    gpu,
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
    source
FROM record_history
JOIN rank_store USING (version)
LEFT JOIN teams USING (source, user_id)
WHERE host IS NULL AND rank = 1
QUALIFY row_number() OVER (
    PARTITION BY source, comparison_key, operation ORDER BY observed_at, external_id
) = 1;
