-- Imports have no schedule to keep, so they are listed only when something is wrong.
SELECT source, last_ingest_at, last_success_at, len(failures) AS failures, len(warnings) AS warnings
FROM source_health
WHERE source <> 'local' OR len(failures) > 0
ORDER BY source;
