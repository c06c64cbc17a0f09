-- What has lost more than half of its results: a source, or one host's timings in one mode.
-- A single result is no mass. Only the largest loss is given.
WITH tallies AS (
    SELECT source, host, mode, 1 AS had, 0 AS lost FROM record_history
    WHERE source IN (SELECT source FROM losses) AND reason IS NULL
        AND source NOT IN (SELECT source FROM relayed_before)
        AND added_by <> $ingest AND coalesce(removed_by, $ingest) = $ingest
    UNION ALL
    SELECT source, NULL, NULL, 1, 0 FROM relayed_before
    WHERE target = 'record_history' AND (fields ->> 'reason') IS NULL
    UNION ALL
    SELECT source, host, mode, 0, 1 FROM losses
)

SELECT concat_ws(', ', source, host, mode) AS subject, sum(lost) AS gone, sum(had) AS total
FROM tallies
GROUP BY GROUPING SETS ((source), (source, host, mode))
HAVING gone > 1 AND 2 * gone > total
ORDER BY gone DESC, subject DESC
LIMIT 1;
