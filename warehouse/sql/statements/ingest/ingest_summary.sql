WITH found AS (
    SELECT
        change_log.source,
        count(*) FILTER (WHERE change IN ('new_result', 'restored')) AS new,
        count(*) FILTER (WHERE change IN ('revised_result', 'retired')) AS changed,
        count(*) FILTER (WHERE change = 'excluded') AS newly_excluded
    FROM change_log
    JOIN ingest_log USING (ingest_id)
    WHERE published_at = (SELECT max(published_at) FROM ingest_log)
    GROUP BY change_log.source
),

held AS (
    SELECT source, count(*) - count(reason) AS runs, count(reason) AS excluded
    FROM record_history
    WHERE removed_by IS NULL
    GROUP BY source
)

SELECT
    source,
    coalesce(new, 0),
    coalesce(changed, 0),
    greatest(coalesce(runs, 0) - coalesce(new + changed, 0), 0),
    coalesce(excluded, 0),
    coalesce(newly_excluded, 0)
FROM sources
LEFT JOIN held USING (source)
LEFT JOIN found USING (source)
ORDER BY source;
