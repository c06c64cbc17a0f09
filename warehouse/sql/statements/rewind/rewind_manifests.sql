-- Metadata is overwritten in place, so the first later change tells what it was.
CREATE VIEW manifest_store AS
SELECT m.* REPLACE (coalesce(former.metadata, m.metadata) AS metadata)
FROM stored.manifest_store AS m
LEFT JOIN (
    SELECT digest, arg_min(metadata, ingest_id) AS metadata
    FROM stored.retitle_log
    WHERE ingest_id NOT IN (FROM past.main.published)
    GROUP BY digest
) AS former USING (digest)
WHERE added_by IN (FROM past.main.published)
