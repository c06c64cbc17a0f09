-- For each source, the newest publication that changed anything, so that a second run hides no news.
-- Not the newest ingest: on one night both its own and KernelIndex's can change SOL-ExecBench.
SELECT
    source,
    seen_at,
    change,
    count(*) AS changes,
    seen_at = min(seen_at) OVER (PARTITION BY source) AS is_first,
    seen_at = (SELECT max(published_at) FROM logged_ingests WHERE source <> 'local') AS is_newest
FROM changes
WHERE source <> 'local'
GROUP BY source, seen_at, change
QUALIFY seen_at = max(seen_at) OVER (PARTITION BY source)
ORDER BY source, changes DESC, change;
