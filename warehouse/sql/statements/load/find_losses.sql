-- A result is lost if it has vanished or turned unreadable. It is not if it was timed again, or if
-- upstream gave a verdict on it, which is then read from other bytes than the result was.
CREATE OR REPLACE TEMP TABLE losses AS
WITH added AS MATERIALIZED (
    SELECT source, scope, record_key, external_id, run_digest, latency_ns, reason, detail, raw_sha256
    FROM record_history
    WHERE added_by = $ingest AND removed_by IS NULL
        AND source IN (SELECT source FROM record_history WHERE removed_by = $ingest)
),

passed_on AS (
    SELECT source, fields ->> 'record_key' AS record_key, fields ->> 'reason' AS reason
    FROM relayed_rows
    WHERE connector = $connector AND target = 'record_history'
)

SELECT
    old.source, old.host, old.mode, old.record_key, old.version,
    held.lost_since, new.reason, new.detail, new.raw_sha256
FROM record_history AS old
LEFT JOIN added AS new USING (source, record_key)
LEFT JOIN held_losses AS held ON held.version = old.version
ANTI JOIN (FROM added WHERE latency_ns IS NOT NULL) AS again
    ON again.source = old.source AND again.scope = old.scope AND again.external_id = old.external_id
    AND old.host IS NOT NULL AND again.raw_sha256 <> old.raw_sha256
ANTI JOIN (FROM added WHERE reason IS NULL) AS same ON same.run_digest = old.run_digest
WHERE old.removed_by = $ingest AND old.added_by <> $ingest AND old.reason IS NULL
    AND (new.record_key IS NULL OR new.reason = 'invalid'
        OR new.reason IS NOT NULL AND new.raw_sha256 = old.raw_sha256)
UNION ALL BY NAME
SELECT source, record_key, lost_since
FROM (
    SELECT source, fields ->> 'record_key' AS record_key, lost_since FROM relayed_before
    WHERE target = 'record_history' AND (fields ->> 'reason') IS NULL
)
ANTI JOIN (FROM passed_on WHERE reason IS DISTINCT FROM 'invalid') USING (source, record_key);
