-- kernel_id and the end of the comparison key tie a kernel to its records and entries.
SELECT
    k.kernel_id,
    right(k.comparison_key, 12) AS key_end,
    k.operation,
    k.collection,
    k.family,
    o.models,
    k.gpu,
    k.stack,
    k.entrants,
    k.top_score,
    k.top_score_holder,
    k.record_ns,
    k.record_holder,
    k.record_at,
    k.record_age_days,
    k.baseline_ns,
    k.bound_ns,
    k.headroom
FROM kernel_overview AS k
JOIN operations AS o USING (kernel_id, operation, workload_digest)
ORDER BY k.is_current_stack DESC, k.gpu, k.stack DESC, k.entrants DESC, k.kernel_id;
