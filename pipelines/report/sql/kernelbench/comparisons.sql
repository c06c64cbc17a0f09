-- The hosts, compiled modes and levels to choose from.
SELECT * EXCLUDE (grain, family)
FROM compile_summary
WHERE grain IN ('host', 'level')
ORDER BY host, mode, collection NULLS FIRST;
