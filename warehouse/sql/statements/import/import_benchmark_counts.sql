SELECT
    implementation,
    card AS "GPU",
    count(DISTINCT operation) AS kernels,
    count(*) FILTER (WHERE is_run) AS runs,
    count(peak_memory_mb) AS "with memory",
    count(*) FILTER (WHERE NOT is_run) AS rates
FROM (
    SELECT scope, implementation, card, operation, peak_memory_mb, true AS is_run FROM counted_timings
    UNION ALL
    SELECT scope, implementation, card, operation, NULL, false FROM held_rates
)
WHERE scope IN (SELECT unnest($1::JSON::VARCHAR[]))
GROUP BY ALL
ORDER BY count(*) DESC, implementation, card
