-- One row per timing or rate that a host gives to comparable_results.
-- @side_implementation A KernelBench problem's mode, or else the implementation.
CREATE VIEW internal.host_results AS
SELECT
    *,
    sitting_id = host AND regexp_matches(operation, '^level[^/]*/') AS is_problem,
    CASE WHEN is_problem THEN mode ELSE implementation END AS side_implementation,
    coalesce(hardware, stated_gpu) AS side_hardware
FROM (
    FROM held_records
    UNION ALL BY NAME
    SELECT *, false AS is_entry, false AS is_retired FROM held_rates
) AS r
WHERE NOT is_entry AND implementation IS NOT NULL
    AND (reason IS NULL OR reason IN ('failed', 'not_timed', 'incorrect'))
-- A timing stands in for a retired or failed one of the same thing, as from another file.
QUALIFY rank() OVER (
    PARTITION BY source, sitting_id, implementation, mode, operation,
        CASE WHEN NOT is_problem THEN coalesce(workload_digest, external_id) END,
        CASE WHEN NOT is_problem THEN hardware END
    ORDER BY is_retired, reason IS NOT NULL
) = 1;
