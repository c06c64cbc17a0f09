-- Each problem that has a sample or a baseline, with the reasons to doubt its score.
WITH sampled AS (
    SELECT level, problem, count(*) AS samples, bool_or(is_unreadable) AS is_unreadable
    FROM (
        SELECT name, level, problem, false AS is_unreadable FROM evaluation_samples
        UNION ALL
        SELECT name, level, problem, true FROM unreadable_samples
    )
    WHERE name = $name
    GROUP BY ALL
),

based AS (
    SELECT
        level,
        problem,
        true AS has_baseline,
        bool_or(outcome = 'not_timed') AS is_untimed,
        bool_or(outcome = 'missing' AND samples > 0) AS lacks_first,
        max(best_speedup) AS best_speedup
    FROM evaluation_speedups
    JOIN best_speedups USING (name, level, baseline, problem)
    WHERE name = $name AND baseline = coalesce($baseline, baseline)
    GROUP BY ALL
)

SELECT *, 'level' || level || '/' || problem AS label
FROM sampled FULL JOIN based USING (level, problem)
JOIN (SELECT level, host FROM imports WHERE kind = 'eval' AND name = $name) USING (level)
ORDER BY level, problem
