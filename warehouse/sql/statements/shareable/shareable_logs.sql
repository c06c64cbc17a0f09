-- The tables that no rule by source and scope covers. shown_ingests names the ingests to show.
CREATE VIEW ingest_log AS
SELECT * REPLACE (
    without_folders(address) AS address,
    CASE WHEN source = 'local' THEN '{}'::JSON ELSE facts END AS facts
)
FROM stored.ingest_log
WHERE ingest_id IN (FROM shown_ingests);

-- One command can import several hosts, so its warnings may name one that has been removed.
CREATE VIEW notice_log AS
SELECT n.* REPLACE (
    CASE WHEN i.source = 'local' THEN without_folders(message) ELSE message END AS message
)
FROM stored.notice_log AS n
JOIN ingest_log AS i USING (ingest_id)
WHERE i.source <> 'local' OR n.level = 'failure';

CREATE TABLE shown_results AS
SELECT external_id, run_digest FROM record_history WHERE source = 'local';

CREATE VIEW change_log AS
FROM stored.change_log
WHERE ingest_id IN (SELECT ingest_id FROM ingest_log WHERE source <> 'local')
UNION ALL
SELECT * REPLACE (without_folders(detail) AS detail)
FROM stored.change_log AS c
SEMI JOIN shown_results AS r
    ON r.external_id = c.external_id AND r.run_digest IS NOT DISTINCT FROM c.run_digest
WHERE ingest_id IN (SELECT ingest_id FROM ingest_log WHERE source = 'local');
