-- Which results exist for a shape, type, family or model? One row per version of a public
-- operation. Join it to runs or leaderboard on source, operation and workload_digest for the
-- results themselves. A SOL result covers all of its kernel's workloads, not one shape.
-- @shapes The input tensors' shapes over all workloads, sorted, each once.
-- @results Number of results that count, retired ones included.
-- @retired_results Number of those whose timing file upstream has deleted.
-- @gpus The GPUs of those results, sorted.
CREATE VIEW catalogue AS
WITH shapes AS (
    SELECT source, operation, workload_digest, list(shape ORDER BY shape) AS shapes
    FROM (
        SELECT DISTINCT source, operation, workload_digest, shape
        FROM tensors
        WHERE direction = 'input' AND len(shape) > 0
    )
    GROUP BY source, operation, workload_digest
),

timed AS (
    SELECT
        source,
        operation,
        workload_digest,
        count(*) AS results,
        count(*) FILTER (WHERE list_contains(flags, 'retired')) AS retired_results,
        list_sort(list(DISTINCT gpu)) AS gpus
    FROM runs
    GROUP BY source, operation, workload_digest
)

SELECT
    source,
    operation,
    kernel_id,
    is_current,
    collection,
    family,
    models,
    dtypes,
    coalesce(shapes.shapes, []) AS shapes,
    coalesce(results, 0) AS results,
    coalesce(retired_results, 0) AS retired_results,
    coalesce(gpus, []) AS gpus,
    workload_digest
FROM operations
LEFT JOIN shapes USING (source, operation, workload_digest)
LEFT JOIN timed USING (source, operation, workload_digest)
WHERE source <> 'local';
