-- Where does torch.compile beat eager? One row per KernelBench problem, host and compiled mode,
-- against the eager run of the same comparison key: the same version of the problem, on the same
-- card. A compiled run without one is left out.
-- key: compiled_digest
-- @retired Always false, since retired timings are only in all_runs.
-- @eager_ns The eager mean, in nanoseconds.
-- @eager_low_ns Low end of the eager mean's 95% interval.
-- @eager_high_ns High end of the eager mean's 95% interval.
-- @compiled_ns The compiled mean, in nanoseconds.
-- @compiled_low_ns Low end of the compiled mean's 95% interval.
-- @compiled_high_ns High end of the compiled mean's 95% interval.
-- @speedup eager_ns / compiled_ns: above 1, compiled has the lower mean.
-- @verdict What compiled is: faster, slower or within noise. It is within noise when the two 95%
--   intervals overlap once each is widened for the rounding to three digits, as for tier.
-- @flags The flags of either run.
-- @eager_digest The eager run's run_digest.
-- @compiled_digest The compiled run's run_digest.
CREATE VIEW compile_speedups AS
WITH timed AS NOT MATERIALIZED (
    SELECT
        *,
        noise_low(latency_ns, ci95_low_ns) AS low,
        noise_high(latency_ns, ci95_high_ns) AS high
    FROM runs
    WHERE source = 'kernelbench'
)

SELECT
    c.operation,
    o.collection,
    o.family,
    c.host,
    c.gpu,
    c.mode,
    false AS retired,
    e.latency_ns AS eager_ns,
    e.ci95_low_ns AS eager_low_ns,
    e.ci95_high_ns AS eager_high_ns,
    c.latency_ns AS compiled_ns,
    c.ci95_low_ns AS compiled_low_ns,
    c.ci95_high_ns AS compiled_high_ns,
    e.latency_ns / c.latency_ns AS speedup,
    CASE
        WHEN e.latency_ns = c.latency_ns OR (e.low <= c.high AND c.low <= e.high) THEN 'within noise'
        WHEN c.latency_ns < e.latency_ns THEN 'faster'
        ELSE 'slower'
    END AS verdict,
    list_sort(list_distinct(list_concat(e.flags, c.flags))) AS flags,
    e.run_digest AS eager_digest,
    c.run_digest AS compiled_digest,
    c.comparison_key,
    c.workload_digest,
    c.gpu_variant,
    c.card
FROM timed AS c
JOIN timed AS e ON e.comparison_key = c.comparison_key AND e.operation = c.operation
JOIN operations AS o
    ON o.source = c.source AND o.operation = c.operation AND o.workload_digest = c.workload_digest
WHERE e.mode = 'torch' AND starts_with(c.mode, 'torch-compile');
