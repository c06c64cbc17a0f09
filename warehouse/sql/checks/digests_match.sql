-- Each manifest that is about to be published for the first time hashes to its digest.
SELECT digest, kind, 'sha256:' || sha256(body) AS actual
FROM manifest_store
WHERE added_by IN (SELECT ingest_id FROM ingest_log WHERE published_at IS NULL)
    AND digest <> 'sha256:' || sha256(body)
