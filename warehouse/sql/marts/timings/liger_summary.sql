-- liger_speedups summed up over sizes and parameters. One row per host, card, kernel, pass and
-- pair of providers.
-- key: host, card, operation, pass, implementation, rival
CREATE VIEW internal.liger_summary AS
SELECT
    host,
    card,
    operation,
    pass,
    implementation,
    rival,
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
GROUP BY host, card, operation, pass, implementation, rival;
