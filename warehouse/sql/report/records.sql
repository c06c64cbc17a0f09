-- Each kernel's newest records. The last one's step tells how many there were.
SELECT
    kernel_id,
    right(comparison_key, 12) AS key_end,
    step,
    observed_at,
    holder,
    latency_ns,
    improvement
FROM record_progression
WHERE source = 'sol-execbench'
QUALIFY step > max(step) OVER (PARTITION BY comparison_key, operation) - 30
ORDER BY kernel_id, comparison_key, step;
