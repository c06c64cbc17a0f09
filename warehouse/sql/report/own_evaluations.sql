SELECT
    name,
    level,
    baseline,
    problems,
    list(p ORDER BY p) AS thresholds,
    list(share ORDER BY p) AS shares,
    count(*) OVER () AS total
FROM fast_p
GROUP BY name, level, baseline, problems
ORDER BY name, level, baseline
LIMIT 200;
