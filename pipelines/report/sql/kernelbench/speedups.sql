-- The problems of each row of comparisons.sql. A speedup's bar spans what the two intervals allow.
SELECT
    host,
    mode,
    operation,
    collection,
    family,
    eager_ns,
    eager_low_ns,
    eager_high_ns,
    compiled_ns,
    compiled_low_ns,
    compiled_high_ns,
    speedup,
    round(eager_low_ns / compiled_high_ns, 6) AS speedup_low,
    round(eager_high_ns / compiled_low_ns, 6) AS speedup_high,
    verdict,
    flags,
    substr(eager_digest, 8, 12) AS eager_run,
    substr(compiled_digest, 8, 12) AS compiled_run,
    count(*) OVER () AS total
FROM compile_speedups
ORDER BY host, mode, speedup DESC, operation
LIMIT 50000;
