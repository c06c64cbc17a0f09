-- The manifests of some sources' runs and operations, and those that these refer to.
WITH roots AS MATERIALIZED (
    SELECT run_digest AS digest FROM record_versions WHERE list_contains($sources, source)
    UNION
    SELECT unnest([workload_digest, operation_digest]) FROM operation_versions
    WHERE list_contains($sources, source)
),

needed AS (
    FROM roots
    UNION
    SELECT unnest(regexp_extract_all(body, 'sha256:[0-9a-f]{64}'))
    FROM every_manifest
    SEMI JOIN roots USING (digest)
)

SELECT digest, kind, manifest FROM manifests SEMI JOIN needed USING (digest) ORDER BY digest
