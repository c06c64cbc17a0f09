SELECT card, metric, unit, operation, implementation, workload_digest, workload,
    list("position") AS positions, list(cost) AS costs
FROM series
WHERE source = $source AND machine = $machine AND cost > 0
GROUP BY ALL
ORDER BY card, metric, unit, operation, implementation, workload, workload_digest;
