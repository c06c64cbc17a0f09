-- Each new manifest hashes to its digest.
SELECT digest, kind, 'sha256:' || sha256(body) AS actual
FROM manifest_store
WHERE added_by >= getvariable('checked_from')
    AND digest <> 'sha256:' || sha256(body)
