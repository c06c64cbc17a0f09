-- One row per workload of a version of an operation: the sizes and other parameters that it was
-- timed with. A timing has one, and a contest's entry can cover several. Axes can repeat, so
-- position identifies a workload.
-- key: source, operation, workload_digest, position
-- @baseline_ns The workload's scoring baseline, in nanoseconds.
-- @bound_ns The workload's speed-of-light bound, in nanoseconds.
CREATE VIEW workloads AS
SELECT DISTINCT ON (source, operation, workload_digest, "position")
    source,
    operation,
    workload_digest,
    "position",
    case_id,
    axes,
    floor(baseline_ms * 1e6 + 0.5)::BIGINT AS baseline_ns,
    floor(bound_ms * 1e6 + 0.5)::BIGINT AS bound_ns,
    baseline_ms,
    bound_ms,
    coalesce(parameters, to_json(axes)::VARCHAR) AS parameters,
    x_name,
    x_value,
    x_label,
    label AS workload
FROM workload_versions
WHERE is_held
ORDER BY source, operation, workload_digest, "position", added_by DESC, scope;
