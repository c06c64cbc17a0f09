-- liger_speedups summed up over sizes and parameters. One row per series, card, kernel, pass and
-- pair of providers.
-- @host The series.
-- @pass What was timed: forward, backward, full (both) or no-grad-forward.
-- @implementation Liger's provider.
-- @rival The other provider.
-- @retired Whether upstream has deleted the file of the series.
-- @pairs The number of cases that both providers were timed on.
-- @faster In how many Liger is faster.
-- @slower In how many Liger is slower.
-- @within_noise In how many the two spreads overlap.
-- @speedup The geometric mean of the speedups: above 1, Liger is faster.
-- @worst_speedup The lowest speedup.
-- @best_speedup The highest speedup.
-- @memory_pairs The number of cases with both providers' peak memory.
-- @less_memory In how many Liger needs less memory.
-- @more_memory In how many Liger needs more memory.
-- @memory_ratio The geometric mean of the memory ratios: above 1, Liger needs less.
CREATE VIEW liger_summary AS
SELECT
    host,
    gpu,
    operation,
    pass,
    implementation,
    rival,
    retired,
    count(*) AS pairs,
    count(*) FILTER (WHERE verdict = 'faster') AS faster,
    count(*) FILTER (WHERE verdict = 'slower') AS slower,
    count(*) FILTER (WHERE verdict = 'within noise') AS within_noise,
    -- Rounded, since the order of a parallel sum decides its last digits.
    round(exp(avg(ln(s.speedup))), 9) AS speedup,
    min(s.speedup) AS worst_speedup,
    max(s.speedup) AS best_speedup,
    count(memory_verdict) AS memory_pairs,
    count(*) FILTER (WHERE memory_verdict = 'less') AS less_memory,
    count(*) FILTER (WHERE memory_verdict = 'more') AS more_memory,
    round(exp(avg(ln(s.memory_ratio))), 9) AS memory_ratio
FROM liger_speedups AS s
GROUP BY host, gpu, operation, pass, implementation, rival, retired;
