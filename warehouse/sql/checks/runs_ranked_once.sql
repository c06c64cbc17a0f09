-- Each run has a digest of its own and exactly one rank, nothing else is ranked, and the views
-- that promise one row per run have just that.
WITH held AS NOT MATERIALIZED (FROM record_history WHERE removed_by IS NULL),

counted AS NOT MATERIALIZED (FROM held WHERE reason IS NULL),

new AS NOT MATERIALIZED (FROM held WHERE added_by >= getvariable('checked_from')),

view_rows AS (
    SELECT 'runs' AS name, count(*) AS rows FROM runs
    UNION ALL SELECT 'ranks', count(*) FROM ranks
    UNION ALL SELECT 'ranked_runs', count(*) FROM ranked_runs
)

SELECT
    'shared by ' || count(*) || ' runs' AS fault,
    format('{} ({} in {} and {})', run_digest, min(external_id), min(scope), max(scope)) AS subject
FROM counted SEMI JOIN (SELECT run_digest FROM new WHERE reason IS NULL) USING (run_digest)
GROUP BY run_digest
HAVING count(*) > 1
UNION ALL
-- Loading a record replaces earlier ones of its key, so only one ingest's own can repeat it.
SELECT 'given ' || count(*) || ' times', 'record ' || record_key
FROM new
GROUP BY source, record_key
HAVING count(*) > 1
UNION ALL
-- These two would multiply the runs that are joined to them.
SELECT 'named ' || count(*) || ' times', 'user ' || user_id
FROM user_history
WHERE removed_by IS NULL
GROUP BY source, user_id
HAVING count(*) > 1 AND max(added_by) >= getvariable('checked_from')
UNION ALL
SELECT 'described ' || count(*) || ' times', 'operation ' || min(operation)
FROM operation_history
WHERE removed_by IS NULL AND coalesce(baseline_ns, bound_ns) IS NOT NULL
GROUP BY source, scope, workload_digest
HAVING count(*) > 1 AND max(added_by) >= getvariable('checked_from')
UNION ALL
SELECT 'not ranked once', 'version ' || version
FROM (SELECT version, 1 AS tally FROM counted UNION ALL SELECT version, -1 FROM rank_store)
WHERE getvariable('is_ranked')
GROUP BY version
HAVING sum(tally) <> 0
UNION ALL
SELECT format('{} rows for {} runs', rows, runs), 'the view ' || name
FROM view_rows, (SELECT count(*) AS runs FROM counted)
WHERE getvariable('is_ranked') AND rows <> runs
ORDER BY ALL
