SELECT
    implementation,
    card AS "GPU",
    count(DISTINCT operation) AS kernels,
    count(*) AS runs,
    count(peak_memory_mb) AS "with memory"
FROM record_versions
WHERE scope = ? AND reason IS NULL AND is_held
GROUP BY ALL
ORDER BY runs DESC, implementation, card
