SELECT DISTINCT why_left_out, problem, operation, evaluated_operation
FROM evaluation_pairs
WHERE name = ? AND level = ? AND why_left_out IS NOT NULL
ORDER BY ALL
