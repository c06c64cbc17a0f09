-- The entries that can hold a record, with times that can be trusted.
-- key: version
-- @exact_ns What records go by: latency_ns, with its fraction where the source counts that.
CREATE VIEW internal.dated_entries AS
SELECT
    r.source, r.version, r.external_id, r.operation, r.kernel_id, r.gpu, r.card, r.stack, r.user_id,
    r.implementation, r.latency_ns, r.sol_score, r.run_digest, r.comparison_key, r.workload_digest,
    CASE WHEN list_contains(r.flags, 'future_dated') THEN i.started_at ELSE r.observed_at END
        AS observed_at,
    coalesce(r.unrounded_ns, r.latency_ns) AS exact_ns
FROM counted_entries AS r
JOIN logged_ingests AS i ON i.ingest_id = r.added_by
WHERE NOT list_contains(r.flags, 'shared_name');
