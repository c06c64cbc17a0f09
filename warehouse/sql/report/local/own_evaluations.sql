WITH shares AS (
    SELECT name, level, baseline, list(p ORDER BY p) AS thresholds, list(share ORDER BY p) AS shares
    FROM fast_p
    GROUP BY name, level, baseline
),

caveats AS (
    SELECT
        name,
        level,
        baseline,
        count(*) FILTER (WHERE hardware <> baseline_hardware) AS other_gpu,
        count(speedup) FILTER (WHERE hardware IS NULL OR baseline_hardware IS NULL) AS unnamed_gpu,
        count(*) FILTER (WHERE predates_edit) AS edited,
        count(*) FILTER (WHERE list_contains(baseline_flags, 'problem_assumed')) AS assumed,
        count(*) FILTER (WHERE list_contains(baseline_flags, 'retired')) AS retired,
        count(*) FILTER (WHERE speedup > 10) AS suspicious
    FROM evaluation_speedups
    GROUP BY name, level, baseline
)

SELECT *, count(*) OVER () AS total
FROM evaluations
JOIN shares USING (name, level, baseline)
JOIN caveats USING (name, level, baseline)
JOIN (SELECT name, level, baseline_source || '/' || host AS host FROM imports) USING (name, level)
ORDER BY name, level, baseline
LIMIT 5000;
