-- Undo the losses that are left in the table `losses`, and note them for the next ingest.
INSERT INTO held_losses BY NAME
SELECT $connector AS connector, source, version, lost_since, reason, detail, raw_sha256
FROM losses WHERE version IS NOT NULL;

DELETE FROM record_history AS new USING losses
WHERE new.added_by = $ingest AND new.source = losses.source AND new.record_key = losses.record_key;

UPDATE record_history SET removed_by = NULL WHERE version IN (SELECT version FROM losses);

INSERT INTO relayed_rows BY NAME
SELECT was.* REPLACE (losses.lost_since AS lost_since)
FROM relayed_before AS was
JOIN losses ON losses.source = was.source AND losses.record_key = (was.fields ->> 'record_key')
WHERE was.target = 'record_history' AND (was.fields ->> 'reason') IS NULL;

-- Relayed results also need the manifests and operations that they rest on.
INSERT INTO relayed_rows BY NAME
WITH named AS NOT MATERIALIZED (
    SELECT *, json_extract_string(fields, ['digest', 'operation', 'workload_digest']) AS subject
    FROM (
        SELECT *, true AS is_before FROM relayed_before
        UNION ALL BY NAME
        SELECT *, false AS is_before FROM relayed_rows WHERE connector = $connector
    )
    WHERE target <> 'record_history' AND source IN (SELECT source FROM losses)
)

SELECT * EXCLUDE (subject, is_before) REPLACE ((SELECT min(lost_since) FROM losses) AS lost_since)
FROM named
QUALIFY bool_and(is_before) OVER (PARTITION BY source, target, subject);
