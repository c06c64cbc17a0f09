SELECT s.*, i.problem_version
FROM evaluation_speedups AS s
JOIN imports AS i USING (name, level)
WHERE name = $name AND baseline = coalesce($baseline, baseline)
    AND list_contains($labels, 'level' || level || '/' || problem)
ORDER BY baseline, level, problem
