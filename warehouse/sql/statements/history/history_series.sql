SELECT operation, implementation, card, metric, unit, workload, workload_digest,
    list((sitting_id, "commit", "position", "value", outcome) ORDER BY "position") AS points
FROM series
WHERE source = $source AND machine = $machine AND operation = $operation AND is_history
    AND workload_digest IS NOT NULL AND implementation = coalesce($implementation, implementation)
GROUP BY ALL
ORDER BY card, metric DESC, unit, implementation, workload, workload_digest;
