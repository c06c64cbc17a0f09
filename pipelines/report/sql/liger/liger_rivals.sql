-- liger_speedups summed up over sizes and parameters.
SELECT
    host,
    card AS gpu,
    operation,
    pass,
    implementation,
    rival,
    count(*) FILTER (WHERE verdict = 'faster') AS faster,
    count(*) FILTER (WHERE verdict = 'slower') AS slower,
    count(*) FILTER (WHERE verdict = 'within noise') AS within_noise,
    -- Rounded, since the order of a parallel sum decides its last digits.
    round(geomean(s.speedup), 9) AS speedup,
    min(s.speedup) AS worst_speedup,
    max(s.speedup) AS best_speedup,
    round(geomean(s.memory_ratio), 9) AS memory_ratio,
    count(*) OVER () AS total
FROM liger_speedups AS s
GROUP BY host, card, operation, pass, implementation, rival
ORDER BY starts_with(host, 'ci/'), operation, pass <> 'full', pass, card, implementation, rival, host
LIMIT 50000;
