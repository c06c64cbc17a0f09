-- Kept for programs written against an earlier release. Use the view tensors.
-- A dimension is shown as its size where all workloads agree on it, and else by name.
WITH sizes AS (
    SELECT axis.key AS name, min(axis.value) AS size
    FROM (SELECT unnest(map_entries(axes)) AS axis FROM workload_history WHERE workload_digest = $1)
    GROUP BY axis.key
    HAVING min(axis.value) = max(axis.value)
),

fixed AS (SELECT map(list(name), list(size)) AS size_of FROM sizes)

SELECT DISTINCT ON ("position")
    name, dtype, [coalesce(size_of[d]::VARCHAR, d) FOR d IN dimensions] AS sizes
FROM argument_history, fixed
WHERE workload_digest = $1 AND direction = 'input'
ORDER BY "position";
