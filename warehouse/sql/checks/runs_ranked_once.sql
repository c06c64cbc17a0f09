-- Each run has exactly one rank, nothing else is ranked, and no join adds a run or drops one.
WITH counted AS (SELECT version FROM record_history WHERE reason IS NULL AND removed_by IS NULL)

SELECT 'not ranked once' AS fault, 'version ' || version AS subject
FROM (SELECT version, 1 AS tally FROM counted UNION ALL SELECT version, -1 FROM rank_store)
GROUP BY version
HAVING sum(tally) <> 0
UNION ALL
SELECT format('{} rows for {} runs', rows, runs), 'the view all_runs'
FROM (SELECT count(*) AS rows FROM all_runs), (SELECT count(*) AS runs FROM counted)
WHERE rows <> runs
ORDER BY ALL
