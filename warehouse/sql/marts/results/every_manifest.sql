-- One row per digest ever given, stored or made on demand, with the text that was hashed.
-- key: digest
CREATE VIEW internal.every_manifest AS
SELECT *, ('{"metadata":' || metadata || ',' || substr(body, 2))::JSON AS manifest
FROM (
    SELECT digest, kind, body, metadata, added_by
    FROM formed_manifests AS own
    ANTI JOIN formed_manifests AS later ON later.digest = own.digest AND later.version > own.version
    UNION ALL
    SELECT digest, kind, body, metadata, added_by
    FROM stored_manifests ANTI JOIN formed_manifests USING (digest)
    WHERE kind <> 'Form'
);
