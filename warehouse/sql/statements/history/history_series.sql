SELECT operation, implementation, card, metric, unit, workload, workload_digest,
    list((sitting_id, short_name, "commit", "position", "value", outcome) ORDER BY "position") AS points
FROM series
JOIN (SELECT source, sitting_id, short_name FROM sittings) AS names USING (source, sitting_id)
WHERE source = $source AND machine = $machine AND operation = $operation AND is_history
    AND workload_digest IS NOT NULL AND implementation = coalesce($implementation, implementation)
GROUP BY ALL
ORDER BY card, metric DESC, unit, implementation, workload, workload_digest;
