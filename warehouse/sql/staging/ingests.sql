-- One row per fetch of a source, or import.
-- key: ingest_id
-- @address The repository, API or file that was read.
-- @outcome ok, failed (in whole or in part) or interrupted.
CREATE VIEW ingests AS
SELECT
    * REPLACE (without_login(address) AS address),
    CASE
        WHEN finished_at IS NULL THEN 'interrupted'
        WHEN ingest_id IN (SELECT ingest_id FROM notice_log WHERE level = 'failure') THEN 'failed'
        ELSE 'ok'
    END AS outcome
FROM ingest_log;
