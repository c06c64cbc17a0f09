-- One row per state that the baseline and the bound of an operation's version have had.
CREATE VIEW internal.operation_bounds AS
SELECT source, scope, workload_digest, baseline_ns, bound_ns, added_by, removed_by
FROM operation_history
WHERE coalesce(baseline_ns, bound_ns) IS NOT NULL;
