-- Each kernel with the number of sittings in its longest series.
SELECT operation, implementation, max(sittings) AS sittings
FROM (
    SELECT operation, implementation, count(s.sitting_id) FILTER (WHERE cost > 0) AS sittings
    FROM series AS f
    LEFT JOIN history_sittings AS s ON s.source = f.source AND s.sitting_id = f.sitting_id AND is_searched
    WHERE f.source = $source AND f.machine = $machine AND workload_digest IS NOT NULL
    GROUP BY operation, implementation, card, metric, unit, workload_digest
)
GROUP BY ALL
ORDER BY ALL;
