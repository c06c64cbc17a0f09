-- The hosts and compiled modes to choose from. The limit is also in speedups.sql.
SELECT * EXCLUDE (grain, collection, family), count(*) OVER () AS total
FROM compile_summary
WHERE grain = 'host'
ORDER BY retired, host, mode
LIMIT 40;
