-- Imports have no schedule to keep, so they are listed only when something is wrong.
SELECT
    source,
    last_ingest_at,
    last_success_at,
    failures[:10] AS failures,
    len(failures) AS failures_total,
    warnings[:10] AS warnings,
    len(warnings) AS warnings_total,
    coalesce(results, 0) AS results,
    coalesce(excluded, 0) AS excluded
FROM source_health
LEFT JOIN (SELECT source, count(*) AS results FROM runs GROUP BY source) USING (source)
LEFT JOIN (SELECT source, count(*) AS excluded FROM exclusions GROUP BY source) USING (source)
WHERE source <> 'local' OR len(failures) > 0
ORDER BY source;
