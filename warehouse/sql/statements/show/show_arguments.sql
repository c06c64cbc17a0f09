SELECT DISTINCT ON (direction, "position") direction, name, dtype, dimensions
FROM argument_history
WHERE workload_digest = $1
ORDER BY direction, "position", added_by DESC;
