CREATE OR REPLACE TEMP TABLE known AS
SELECT digest, held.metadata FROM manifest_store AS held SEMI JOIN incoming USING (digest);

INSERT INTO retitle_log
SELECT $ingest, digest, known.metadata FROM incoming JOIN known USING (digest)
WHERE incoming.metadata <> known.metadata;

UPDATE manifest_store AS held SET metadata = retitled.metadata
FROM (
    SELECT incoming.* FROM incoming JOIN known USING (digest)
    WHERE incoming.metadata <> known.metadata
) AS retitled
WHERE held.digest = retitled.digest;

INSERT INTO manifest_store BY NAME
SELECT *, $ingest AS added_by FROM incoming ANTI JOIN known USING (digest);
