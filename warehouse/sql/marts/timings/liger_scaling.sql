-- How do time and memory grow with size? One row per run whose swept parameter is a positive
-- number. The rows that share every column before x make one curve.
-- key: run_digest
-- @time_exponent The power of x by which time grew since the size before: 0 is flat, 1 linear and
--   2 quadratic. Null for a curve's first size.
-- @memory_exponent The same for peak memory.
CREATE VIEW liger_scaling AS
SELECT
    host,
    gpu,
    gpu_variant,
    card,
    operation,
    pass,
    parameters,
    implementation,
    x_name,
    x,
    x_label,
    is_liger,
    latency_ns,
    spread_low_ns,
    spread_high_ns,
    peak_memory_mb,
    ln(latency_ns / lag(latency_ns) OVER curve) / ln(x / lag(x) OVER curve) AS time_exponent,
    ln(nullif(peak_memory_mb, 0) / nullif(lag(peak_memory_mb) OVER curve, 0))
        / ln(x / lag(x) OVER curve) AS memory_exponent,
    run_digest
FROM liger_runs
WHERE x > 0 AND isfinite(x)
WINDOW curve AS (
    PARTITION BY host, hardware, operation, pass, parameters, implementation, x_name ORDER BY x
);
