-- Each problem that has a sample or a baseline, with the reasons to doubt its score.
WITH sampled AS (
    SELECT level, problem, count(*) AS samples
    FROM evaluation_samples WHERE name = $name
    GROUP BY ALL
),

based AS (
    SELECT
        level,
        problem,
        true AS has_baseline,
        bool_or(outcome = 'not_timed') AS is_untimed,
        bool_or(hardware <> baseline_hardware) AS is_other_gpu,
        bool_or(outcome = 'missing' AND samples > 0) AS lacks_first,
        bool_or("precision" <> baseline_precision) AS is_other_precision,
        bool_or(predates_edit AND problem_version IS NULL) AS predates_edit,
        bool_or(list_contains(baseline_flags, 'retired')) AS is_retired,
        bool_or(list_contains(baseline_flags, 'problem_assumed')) AS is_assumed,
        max(best_speedup) AS best_speedup
    FROM evaluation_speedups
    JOIN best_speedups USING (name, level, baseline, problem)
    JOIN (SELECT name, level, problem_version FROM imports) USING (name, level)
    WHERE name = $name AND baseline = coalesce($baseline, baseline)
    GROUP BY ALL
)

SELECT *, 'level' || level || '/' || problem AS label
FROM sampled FULL JOIN based USING (level, problem)
JOIN (SELECT level, host FROM imports WHERE kind = 'eval' AND name = $name) USING (level)
ORDER BY level, problem
