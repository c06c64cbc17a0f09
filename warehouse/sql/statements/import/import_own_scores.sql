-- The evaluations whose baselines are imported.
SELECT i.host, name, level, baseline, problems, geomean_speedup, list(fast ORDER BY p) AS fast
FROM fast_p
JOIN evaluations USING (name, level, baseline, problems)
JOIN imports AS i USING (name, level)
WHERE i.baseline_source = 'local'
GROUP BY ALL
ORDER BY name, level, baseline
