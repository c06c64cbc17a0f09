-- One row per workload of a version of an operation, with today's baseline and bound. Axes can
-- repeat, so position identifies a workload. KernelBench problems have one, without figures.
-- @baseline_ns The workload's scoring baseline, in nanoseconds.
-- @bound_ns The workload's speed-of-light bound, in nanoseconds.
CREATE VIEW workloads AS
SELECT DISTINCT
    source,
    operation,
    workload_digest,
    "position",
    case_id,
    axes,
    floor(baseline_ms * 1e6 + 0.5)::BIGINT AS baseline_ns,
    floor(bound_ms * 1e6 + 0.5)::BIGINT AS bound_ns,
    baseline_ms,
    bound_ms
FROM workload_history
WHERE removed_by IS NULL;
