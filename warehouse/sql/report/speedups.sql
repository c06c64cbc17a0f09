-- The problems of each row of comparisons.sql.
SELECT
    host,
    mode,
    retired,
    operation,
    family,
    eager_ns,
    eager_low_ns,
    eager_high_ns,
    compiled_ns,
    compiled_low_ns,
    compiled_high_ns,
    speedup,
    verdict,
    [flag FOR flag IN flags IF flag <> 'retired'] AS flags
FROM compile_speedups
QUALIFY dense_rank() OVER (ORDER BY retired, host, mode) <= 40
ORDER BY retired, host, mode, speedup DESC, operation;
