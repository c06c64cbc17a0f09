-- Where does Liger beat the other providers, and where does it lose? One row per comparison key,
-- provider of Liger's and other provider.
-- key: liger_digest, rival_digest
-- @implementation Liger's provider, such as liger or liger_cutile.
-- @rival The other provider, such as huggingface.
-- @liger_ns Liger's median, in nanoseconds.
-- @rival_ns The other provider's median, in nanoseconds.
-- @speedup rival_ns / liger_ns: above 1, Liger has the lower median.
-- @verdict What Liger is: faster, slower, or within noise when the two spreads overlap.
-- @liger_mb Liger's peak memory, in MB; null where upstream has none.
-- @rival_mb The other provider's peak memory, in MB.
-- @memory_ratio rival_mb / liger_mb: above 1, Liger needs less.
-- @memory_verdict What Liger needs: less, more, or the same when the two are within 1%.
-- @liger_digest The run_digest of Liger's run.
-- @rival_digest The run_digest of the other provider's run.
CREATE VIEW liger_speedups AS
SELECT
    l.host,
    l.gpu,
    l.gpu_variant,
    l.card,
    l.operation,
    l.pass,
    l.x_name,
    l.x_label,
    l.x_value,
    l.x,
    l.parameters,
    l.implementation,
    r.implementation AS rival,
    l.latency_ns AS liger_ns,
    r.latency_ns AS rival_ns,
    r.latency_ns / l.latency_ns AS speedup,
    CASE
        WHEN l.latency_ns = r.latency_ns
            OR (l.spread_low_ns <= r.spread_high_ns AND r.spread_low_ns <= l.spread_high_ns)
            THEN 'within noise'
        WHEN l.latency_ns < r.latency_ns THEN 'faster'
        ELSE 'slower'
    END AS verdict,
    l.peak_memory_mb AS liger_mb,
    r.peak_memory_mb AS rival_mb,
    nullif(r.peak_memory_mb, 0) / nullif(l.peak_memory_mb, 0) AS memory_ratio,
    CASE
        WHEN r.peak_memory_mb > 1.01 * l.peak_memory_mb THEN 'less'
        WHEN l.peak_memory_mb > 1.01 * r.peak_memory_mb THEN 'more'
        WHEN l.peak_memory_mb + r.peak_memory_mb IS NOT NULL THEN 'the same'
    END AS memory_verdict,
    l.run_digest AS liger_digest,
    r.run_digest AS rival_digest,
    l.comparison_key,
    l.workload_digest
FROM liger_runs AS l
JOIN liger_runs AS r ON r.comparison_key = l.comparison_key
WHERE l.is_liger AND NOT r.is_liger;
