-- The two manifests of each version of a submission. A form has null for what the submission fills
-- in, and a run's form names that of its implementation. No name can pass for a key, since its
-- quotes are escaped.
-- key: digest, version
CREATE VIEW internal.formed_manifests AS
WITH forms AS MATERIALIZED (
    SELECT run.digest AS run_form, run.body AS run, own.digest AS own_form, own.body AS implementation_form
    FROM stored_manifests AS run
    LEFT JOIN (FROM stored_manifests WHERE kind = 'Form') AS own
        ON own.digest = (run.body ->> '$.spec.implementationDigest')
    WHERE run.kind = 'Form'
),

submissions AS NOT MATERIALIZED (
    SELECT
        *,
        split_part(external_id, '/', 2) AS number,
        json_object(
            'name', formed_name(run_form, external_id),
            'title', formed_title(r)
        )::VARCHAR AS titled
    FROM record_versions AS r JOIN forms USING (run_form)
)

SELECT
    implementation_digest AS digest,
    'ImplementationRevision' AS kind,
    replace(implementation_form, '"version":null', '"version":"submission-' || number || '"') AS body,
    titled AS metadata,
    added_by,
    version
FROM submissions
UNION ALL
SELECT
    run_digest,
    'BenchmarkRun',
    run.replace(own_form, implementation_digest)
        .replace('"externalId":null', '"externalId":"' || number || '"')
        .replace('"mean":null', '"mean":' || latency_ns)
        .replace('"observedAt":null', strftime(
            make_timestamp(epoch_us(observed_at)), '"observedAt":"%Y-%m-%dT%H:%M:%S.%gZ"'
        ))
        .replace('"metrics":null', '"metrics":{' || concat_ws(
            ',',
            canonical_member('avg_speedup', avg_speedup),
            '"fast_1_count":' || fast_1_count,
            '"fast_1_total":' || fast_1_total,
            canonical_member('latency_ms', latency_ms),
            canonical_member('sol_score', sol_score)
        ) || '}'),
    CASE
        WHEN worker_id <> '' THEN titled[:-2] || ',"labels":{"worker":' || to_json(worker_id) || '}}'
        ELSE titled
    END,
    added_by,
    version
FROM submissions;
