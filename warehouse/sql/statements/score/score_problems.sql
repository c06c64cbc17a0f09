SELECT level, problem, 'level' || level || '/' || problem AS label, h.label AS host
FROM level_problems
JOIN imports AS i USING (name, level)
LEFT JOIN host_labels AS h ON h.source = i.baseline_source AND h.host = i.host
WHERE name = ?
ORDER BY level, problem
