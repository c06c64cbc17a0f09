-- Imports that stood at the time that the connection shows, and have been removed since.
CREATE TABLE removed_imports AS
SELECT ended.scope
FROM present.import_history AS ended
ANTI JOIN present.import_history AS successor
    ON successor.scope = ended.scope AND successor.added_by = ended.removed_by
WHERE ended.removed_by NOT IN (SELECT ingest_id FROM stored.ingest_log)
