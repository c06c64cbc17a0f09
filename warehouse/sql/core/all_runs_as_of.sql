-- all_runs, as the warehouse held it at time t. Give t a zone, as in '2026-11-24 12:00:00Z'.
CREATE MACRO all_runs_as_of(t) AS TABLE
SELECT
    r.source,
    r.external_id,
    r.operation,
    coalesce(u.username, r.implementation) AS implementation,
    r.gpu,
    r.host,
    r.stack,
    r.run_digest,
    r.comparison_key,
    r.latency_ns,
    r.ci95_low_ns,
    r.ci95_high_ns,
    r.std_ns,
    r.samples,
    r.sol_score,
    r.observed_at,
    r.measured_at,
    run_flags(r.flags, r.latency_ns, r.std_ns, o.bound_ns) AS flags,
    r.mode,
    r.user_id,
    r.kernel_id,
    r.hardware,
    r."precision",
    r.min_ns,
    r.max_ns,
    o.baseline_ns / r.latency_ns AS speedup,
    r.submitted_at,
    r.workload_digest,
    r.raw_sha256,
    r.statistic,
    r.spread_low_ns,
    r.spread_high_ns,
    r.peak_memory_mb,
    f.family,
    r.gpu_variant,
    r.card,
    s."commit",
    r.sitting_id,
    r."role",
    r.written_by
FROM record_versions AS r
LEFT JOIN (
    SELECT source, user_id, username FROM user_versions WHERE held_at(added_by, removed_by, t)
) AS u ON u.source = r.source AND u.user_id = r.user_id
LEFT JOIN (SELECT * FROM operation_bounds WHERE held_at(added_by, removed_by, t)) AS o
    ON o.source = r.source AND o.scope = r.scope AND o.workload_digest = r.workload_digest
LEFT JOIN (SELECT * FROM sitting_versions WHERE held_at(added_by, removed_by, t)) AS s
    ON s.source = r.source AND s.scope = r.scope
LEFT JOIN families AS f ON f.source = r.source AND f.operation = r.operation
WHERE r.reason IS NULL AND held_at(r.added_by, r.removed_by, t);
