-- The entries of an evaluation's files whose key is no problem number.
SELECT DISTINCT r.operation
FROM imports AS i
JOIN record_history AS r ON r.scope = i.scope
WHERE i.kind = 'eval' AND i.name = $name AND list_contains($levels, i.level)
    AND r.removed_by IS NULL AND NOT regexp_matches(r.operation, '^level\d+/\d{1,15}$')
ORDER BY ALL
