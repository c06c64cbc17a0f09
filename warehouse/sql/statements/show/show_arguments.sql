SELECT DISTINCT ON (direction, "position") direction, name, coalesce(dtype, stated_dtype) AS dtype, dimensions
FROM argument_versions
WHERE workload_digest = $1
ORDER BY direction, "position", added_by DESC;
