FROM fast_p
JOIN evaluations USING (name, level, baseline, problems)
WHERE name = ? AND level = ?
ORDER BY baseline, p
