-- Each new run leads to its own manifest, each new run and rate to its operation and its archived
-- bytes, and each new manifest to the manifests that it names. One that is made on demand has
-- the digest that its run was given.
WITH new_runs AS NOT MATERIALIZED (
    FROM record_history WHERE reason IS NULL AND added_by >= getvariable('checked_from')
),

new_figures AS NOT MATERIALIZED (
    SELECT external_id, scope, workload_digest, raw_sha256, added_by, removed_by FROM new_runs
    UNION ALL
    SELECT external_id, scope, workload_digest, raw_sha256, added_by, removed_by FROM rate_history
    WHERE added_by >= getvariable('checked_from')
),

new_manifests AS NOT MATERIALIZED (FROM manifest_store WHERE added_by >= getvariable('checked_from')),

needed AS (
    SELECT 'a run' AS holder, coalesce(run_form, run_digest, external_id) AS target FROM new_runs
    UNION ALL
    SELECT kind, unnest(json_extract_string(body, [
        '$.spec.implementationDigest', '$.spec.workloadDigest', '$.spec.protocolDigest',
        '$.spec.environmentDigest', '$.spec.operationSpecDigest', '$.spec.operation.specDigest'
    ]))
    FROM new_manifests
),

older AS MATERIALIZED (
    SELECT DISTINCT holder, target FROM needed ANTI JOIN new_manifests ON digest = target
    WHERE target IS NOT NULL
)

SELECT holder, 'manifest' AS lacks, target
FROM older
ANTI JOIN (SELECT digest FROM manifest_store SEMI JOIN older ON digest = target) ON digest = target
UNION ALL
SELECT kind, 'its own text', digest FROM formed_manifests
WHERE added_by >= getvariable('checked_from') AND digest IS DISTINCT FROM 'sha256:' || sha256(body)
UNION ALL
SELECT external_id, 'raw file', raw_sha256
FROM new_figures ANTI JOIN raw_file_log USING (raw_sha256)
UNION ALL
SELECT external_id, 'operation', workload_digest
FROM new_figures AS f
ANTI JOIN operation_history AS o ON o.scope = f.scope AND o.workload_digest = f.workload_digest
    AND stands_after(checked_after(f.added_by), o.added_by, o.removed_by)
WHERE stands_after(checked_after(f.added_by), f.added_by, f.removed_by)
