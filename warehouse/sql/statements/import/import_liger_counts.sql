SELECT
    implementation,
    gpu AS "GPU",
    count(DISTINCT operation) AS kernels,
    count(*) AS runs,
    count(peak_memory_mb) AS "with memory"
FROM record_history
WHERE scope = ? AND reason IS NULL AND removed_by IS NULL
GROUP BY ALL
ORDER BY runs DESC, implementation, gpu
