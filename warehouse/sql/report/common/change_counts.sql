-- For each source, the newest ingest that changed anything, so that a second run hides no news.
SELECT
    source,
    seen_at,
    change,
    count(*) AS changes,
    ingest_id = min(ingest_id) OVER (PARTITION BY source) AS is_first,
    ingest_id IN (SELECT max(ingest_id) FROM ingests GROUP BY source) AS is_newest
FROM changes
WHERE source <> 'local'
GROUP BY source, ingest_id, seen_at, change
QUALIFY ingest_id = max(ingest_id) OVER (PARTITION BY source)
ORDER BY source, changes DESC, change;
