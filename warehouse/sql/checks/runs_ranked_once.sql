-- Each run has a digest of its own and exactly one rank, and nothing else is ranked.
WITH counted AS NOT MATERIALIZED (FROM record_history WHERE reason IS NULL AND removed_by IS NULL),

new_digests AS (
    SELECT run_digest FROM counted
    WHERE added_by IN (SELECT ingest_id FROM ingest_log WHERE published_at IS NULL)
)

SELECT 'shared by ' || count(*) || ' runs' AS fault, run_digest AS subject
FROM counted SEMI JOIN new_digests USING (run_digest)
GROUP BY run_digest
HAVING count(*) > 1
UNION ALL
SELECT 'not ranked once', 'version ' || version
FROM (SELECT version, 1 AS tally FROM counted UNION ALL SELECT version, -1 FROM rank_store)
GROUP BY version
HAVING sum(tally) <> 0
