-- What changed last night? The rows of changes from the newest publication that read a public
-- source. Empty if that one found nothing new.
-- @external_id The result's id; kernel/ID for revised_bounds and user/ID for renamed.
-- @previous_implementation For new_record and new_leader, the newest name of who was first before.
CREATE VIEW latest_changes AS
SELECT *
FROM changes
WHERE source <> 'local'
    AND seen_at = (SELECT max(published_at) FROM ingest_log WHERE source <> 'local');
